package io.nativescope.junit;

import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.files.Suppressions;
import io.nativescope.terms.Frame;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** The agent in this JVM: the one that is there already, or else the one that this jar carries. */
final class Agent {
    private static final String BRIDGE = "java.nativescope.Tests";
    private static final String JAR = "nativescope-agent.jar";

    /** By name, since this JVM may be unable to load it. */
    private static final String ATTACHER = "Attacher";

    private static final long MOST_MEMORY = 512L << 20;

    private static Agent loaded;
    private static String failure;

    private final Map<String, Method> methods = new HashMap<>();
    private final Set<String> told = ConcurrentHashMap.newKeySet();

    /** An agent that someone else started is left as its options say. */
    private boolean isOurs;

    private int checks;

    private Agent(Class<?> bridge) {
        Stream.of(bridge.getMethods()).forEach(method -> methods.put(method.getName(), method));
    }

    /** Throws if there is none and it cannot be loaded, since a test must not pass unchecked. */
    static synchronized Agent get() {
        if (loaded == null && failure == null) {
            boolean isThere = find().isPresent();
            String why = isThere ? "" : attach();
            loaded = find().orElse(null);
            if (loaded == null) {
                failure = "nativescope cannot load its agent: " + (why.isEmpty() ? "standard error says why" : why)
                        + ". Start the tests' JVM with -javaagent:" + JAR + "=mode=check,record=false";
            } else if (!loaded.methods.containsKey("inspectMemory")) {
                failure = "nativescope's agent in this JVM is older than its JUnit extension. Use one release of both";
            } else {
                loaded.isOurs = !isThere;
                loaded.countChecks(0);
            }
        }
        if (failure != null) {
            throw new IllegalStateException(failure);
        }
        return loaded;
    }

    private static Optional<Agent> find() {
        try {
            return Optional.of(new Agent(Class.forName(BRIDGE, true, null)))
                    .filter(agent -> (boolean) agent.call("isWatching"));
        } catch (ClassNotFoundException notThere) {
            return Optional.empty();
        }
    }

    /** Returns what went wrong, if anything did. */
    private static String attach() {
        try {
            Path folder = Files.createTempDirectory("nativescope-junit");
            folder.toFile().deleteOnExit();
            // Each test has sites of its own, so a suite needs more room than a service.
            String options = "mode=check,record=false,max-memory="
                    + (Math.min(Runtime.getRuntime().maxMemory() / 8, MOST_MEMORY) >> 10) + "k,"
                    + System.getProperty("nativescope.options", "");
            Path jar = unpack(JAR, folder);
            Path place = folder;
            for (String name : Agent.class.getPackageName().split("\\.")) {
                place = Files.createDirectory(place.resolve(name));
                place.toFile().deleteOnExit();
            }
            unpack(ATTACHER + ".class", place);
            return runAttacher(folder, jar, options);
        } catch (IOException e) {
            return e.toString();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return e.toString();
        }
    }

    private static Path unpack(String name, Path folder) throws IOException {
        Path file = folder.resolve(name);
        file.toFile().deleteOnExit();
        try (InputStream content = Agent.class.getResourceAsStream(name)) {
            Files.copy(content, file);
        }
        return file;
    }

    private static String runAttacher(Path classPath, Path jar, String options)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx32m",
                "-cp",
                classPath.toString(),
                Agent.class.getPackageName() + '.' + ATTACHER,
                Long.toString(ProcessHandle.current().pid()),
                jar.toString(),
                options);
        // These are meant for the tests' JVM, and may open a fixed port.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process attacher = builder.redirectErrorStream(true).start();
        try (BufferedReader output = attacher.inputReader()) {
            String last = output.lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                    .reduce("", (earlier, later) -> later);
            return attacher.waitFor() == 0 ? "" : last;
        } finally {
            attacher.destroy();
        }
    }

    /** Notes that checked tests or classes begin or end. While there are none, native code gets its arrays as it would without us. */
    synchronized void countChecks(int more) {
        checks += more;
        if (isOurs) {
            call("guardArrays", checks > 0);
        }
    }

    /** Returns what ends the part again. Until then, a call that may crash the JVM throws, unless it is accepted. */
    Runnable begin(Part part, Suppressions accepted) {
        BiPredicate<List<String>, StackTraceElement[]> refuses = (ruleAndKind, stack) -> !accepted.accepts(
                ruleAndKind.get(0),
                ruleAndKind.get(1),
                Stream.of(stack).map(Frame::of).toList());
        call("beginPart", part.test(), part.id(), refuses);
        return () -> call("end", part.test(), part.id());
    }

    /** The events of what tests of this name have left. Their fields may be changed. */
    List<PlainEvent> leftIn(String test) {
        return events(call("leftIn", test));
    }

    /** Returns a number for the blocks that are allocated from now on. */
    int beginEra() {
        return (int) call("beginEra");
    }

    /** Has damaged blocks counted as wrong calls, and returns the events of those that the test has lost since that era began. */
    List<PlainEvent> inspectMemory(String test, int era) {
        return events(call("inspectMemory", test, era));
    }

    private static List<PlainEvent> events(Object all) {
        List<PlainEvent> events = new ArrayList<>();
        for (Object event : (List<?>) all) {
            Map<String, Object> fields = new HashMap<>();
            ((Map<?, ?>) event).forEach((name, value) -> fields.put((String) name, value));
            events.add(new PlainEvent((String) fields.get("@type"), 0, fields));
        }
        return events;
    }

    /** Has the events of what these tests have left say what refers to it. */
    void findHolders(String test) {
        call("findHolders", test);
    }

    /** Throws if the agent meant to watch something and could not. */
    void tellOfBlindSpots() {
        if (call("failure") instanceof String reason) {
            throw new IllegalStateException("nativescope: " + reason);
        }
        for (Object reason : (List<?>) call("blindSpots")) {
            if (!reason.toString().contains("switched off")
                    && told.add(reason.toString().replaceAll("\\d+", ""))) {
                Failures.tell("a test may leak unseen: " + reason);
            }
        }
    }

    private Object call(String name, Object... arguments) {
        try {
            return methods.get(name).invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
