package io.nativescope.ledger.sites;

import io.nativescope.terms.Frame;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Knows where each class came from, and so which code is the application's own and which is a library's. */
public final class Jars {
    private static final int MAX_NAMES = 20_000;

    /** A jar or a folder of classes. {@code jar} is the jar's file name, or empty for a folder. */
    private static final class Place {
        final String jar;
        volatile boolean holdsMainClass;

        Place(String jar) {
            this.jar = jar;
        }

        boolean isApplications() {
            return jar.isEmpty() || holdsMainClass;
        }
    }

    private final Map<String, Place> byLocation = new ConcurrentHashMap<>();
    private final Map<String, Place> byPackage = new ConcurrentHashMap<>();
    /** The classes that did not come from where the first of their package did, such as a library's tests. */
    private final Map<String, Place> byClass = new ConcurrentHashMap<>();

    private volatile List<String> ownPackages = List.of();

    /** {@code location} tells one jar or folder from another, and {@code jar} is empty for a folder. */
    public void add(String className, String location, String jar, boolean holdsMainClass) {
        if (byPackage.size() + byClass.size() >= MAX_NAMES) {
            return;
        }
        if (!byLocation.containsKey(location)) {
            byLocation.putIfAbsent(location, new Place(jar));
        }
        Place place = byLocation.get(location);
        if (holdsMainClass) {
            place.holdsMainClass = true;
        }
        Place usual = byPackage.putIfAbsent(packageOf(className), place);
        if (usual != null && usual != place) {
            byClass.putIfAbsent(className, place);
        }
    }

    /** If there are any, these packages and those under them are the application, wherever they came from. */
    public void setOwnPackages(List<String> packages) {
        ownPackages = List.copyOf(packages);
    }

    boolean isOwn(Frame frame) {
        if (!ownPackages.isEmpty()) {
            return frame.isIn(ownPackages);
        }
        Place place = placeOf(frame.type());
        // Spring Boot's launcher is in the main jar, and only starts the application.
        return place != null && place.isApplications() && !frame.type().startsWith("org.springframework.boot.loader.");
    }

    /** Whether two classes are known to have come from different jars or folders. */
    boolean areApart(String className, String other) {
        Place place = placeOf(className);
        Place others = placeOf(other);
        return place != null && others != null && place != others;
    }

    /** Empty unless the class is from a jar other than the program's. */
    String libraryOf(String className) {
        Place place = placeOf(className);
        return place == null || place.isApplications() ? "" : place.jar;
    }

    private Place placeOf(String className) {
        return byClass.getOrDefault(className, byPackage.get(packageOf(className)));
    }

    private static String packageOf(String className) {
        return className.substring(0, className.lastIndexOf('.') + 1);
    }
}
