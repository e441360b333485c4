package io.nativescope.origin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.isolation.Classes;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.sites.Jars;
import io.nativescope.ledger.sites.WellKnown;
import io.nativescope.terms.OwnCode;
import java.io.File;
import java.net.URL;
import java.net.URLDecoder;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Tells the ledger where each class came from. */
public final class Origins {
    private static final long PATIENCE_MILLIS = 20_000;
    private static final int MOST_PLACES = 20_000;
    /** Where Flink, Spark's executors and Quarkus keep the application's jars. */
    private static final String[] APPLICATIONS_PLACES = {
        "/usrlib/",
        "/flink-web-upload/",
        "/blobStorage/",
        "/blobStore-",
        "/userFiles-",
        "/work/app-",
        "/__app__.jar",
        "/quarkus-app/app/"
    };

    /** A jar or a folder. {@code jar} is empty for a folder, and for a program's source file. */
    private record Place(String location, String jar, boolean isApplications) {}

    private static final Place TYPED_IN = new Place("", "", true);

    private final Jars jars;
    private final Worker helper;
    private final String main;
    /** A launcher, such as spark-submit, is given the application's jar or its main class as an argument. */
    private final Set<String> given = new HashSet<>();

    private final Map<String, Place> byLocation = new ConcurrentHashMap<>();
    private final Map<String, Place> byNamespace = new ConcurrentHashMap<>();

    /** {@code main} is the main class or jar, with which the {@code command} begins. */
    public Origins(Jars jars, Worker helper, String main, String command) {
        this.jars = jars;
        this.helper = helper;
        this.main = main.substring(main.lastIndexOf(main.endsWith(".jar") ? File.separatorChar : '/') + 1);
        given.add(this.main);
        for (String word : command.split(" ")) {
            String value = word.substring(word.indexOf('=') + 1);
            // A list of jars is one of libraries.
            if (value.endsWith(".jar")
                    && word.equals(value)
                    && value.indexOf(".jar") == value.length() - ".jar".length()) {
                given.add(new File(value).getName());
            } else if (WellKnown.has(this.main) && !value.endsWith(".jar")) {
                // Clojure names a function as in my-app.core/run.
                given.add(value.replace('-', '_').split("/", 2)[0]);
            }
        }
        // Decoding an escape initialises more of the JDK than the decoder.
        describe("/%20");
        Classes.initialise(Origins.class, WellKnown.class, OwnCode.class);
    }

    /** Called for every class as it loads. {@code location} is null if it has no code source. */
    public void meet(String name, URL location, ClassLoader loader) {
        String type = OwnCode.outermost(name);
        Place place = location != null ? placeOf(location) : isClojures(loader) ? sourceOf(type, loader) : null;
        if (place != null) {
            boolean isGiven = (given.contains(type) || given.contains(name)) && !WellKnown.has(type);
            jars.add(name, place.location, place.jar, place.isApplications || isGiven);
        }
    }

    /** Null for the JDK's modules, and for a URL that does not tell a jar from a folder, as a bundle's. */
    private Place placeOf(URL location) {
        String path = location.getPath();
        if (path == null
                || !location.getProtocol().equals("file")
                        && !location.getProtocol().equals("jar")
                        && !path.contains("/WEB-INF/")) {
            return null;
        }
        Place place = byLocation.get(path);
        if (place == null) {
            place = describe(path);
            if (byLocation.size() < MOST_PLACES) {
                byLocation.put(path, place);
            }
        }
        return place;
    }

    /** Servers have their own kinds of URL for the parts of a WAR, and they all end in a jar's name or a folder's. */
    private Place describe(String path) {
        String whole = URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
        int end = whole.length() - (whole.endsWith("!/") ? 2 : whole.endsWith("/") ? 1 : 0);
        String name = whole.substring(whole.lastIndexOf('/', end - 1) + 1, end);
        boolean isApplications = given.contains(name);
        for (String folder : APPLICATIONS_PLACES) {
            isApplications |= whole.contains(folder);
        }
        // Flink's copy of a job's jar has a name such as blob_p-1f0c.
        boolean isJar = name.endsWith(".jar") || name.endsWith(".war") || name.startsWith("blob_");
        return new Place(path, isJar ? name : "", isApplications);
    }

    private static boolean isClojures(ClassLoader loader) {
        return loader != null && loader.getClass().getName().equals("clojure.lang.DynamicClassLoader");
    }

    /** Clojure compiles its source as it runs, a library's too. So a class is from where the source of its namespace lies. */
    private Place sourceOf(String namespace, ClassLoader loader) {
        if (!byNamespace.containsKey(namespace) && byNamespace.size() < MOST_PLACES) {
            helper.runAndWait(() -> byNamespace.put(namespace, findSource(namespace, loader)), PATIENCE_MILLIS);
        }
        return byNamespace.get(namespace);
    }

    /** A record's class lies in a package that is named as its namespace. */
    private Place findSource(String type, ClassLoader loader) {
        return Stream.of(type, type.substring(0, Math.max(0, type.lastIndexOf('.'))))
                .flatMap(namespace -> Stream.of(".clj", ".cljc").map(end -> namespace.replace('.', '/') + end))
                .map(loader::getResource)
                .filter(Objects::nonNull)
                .findFirst()
                .map(URL::getPath)
                .filter(path -> path.contains("!/"))
                .map(path -> describe(path.substring(path.indexOf(':') + 1, path.indexOf("!/"))))
                .orElse(TYPED_IN);
    }
}
