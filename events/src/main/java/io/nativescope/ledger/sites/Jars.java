package io.nativescope.ledger.sites;

import io.nativescope.terms.Frame;
import io.nativescope.terms.OwnCode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Knows where each class came from, and so which code is the application's own and which is a library's. */
public final class Jars {
    private static final int MAX_NAMES = 20_000;

    /** A jar or a folder of classes. {@code jar} is the jar's file name, or empty for a folder. */
    private static final class Place {
        final String jar;
        volatile boolean isApplications;

        Place(String jar) {
            this.jar = jar;
            isApplications = jar.isEmpty();
        }
    }

    private final Map<String, Place> byLocation = new ConcurrentHashMap<>();
    private final Map<String, Place> byPackage = new ConcurrentHashMap<>();
    /** The top-level classes that did not come from where the first of their package did, such as a library's tests. */
    private final Map<String, Place> byClass = new ConcurrentHashMap<>();

    private volatile List<String> ownPackages = List.of();
    private volatile boolean hasChanged;
    private String ownCode = "";

    /** {@code location} tells one jar or folder from another, and {@code jar} is empty for a folder. */
    public void add(String className, String location, String jar, boolean isApplications) {
        if (byLocation.size() + byPackage.size() + byClass.size() >= MAX_NAMES) {
            return;
        }
        if (!byLocation.containsKey(location)) {
            byLocation.putIfAbsent(location, new Place(jar));
        }
        Place place = byLocation.get(location);
        boolean isNew = isApplications && !place.isApplications;
        if (isNew) {
            place.isApplications = true;
        }
        String type = OwnCode.outermost(className);
        Place usual = byPackage.putIfAbsent(OwnCode.packageOf(type), place);
        if (usual == null || usual != place && byClass.putIfAbsent(type, place) == null || isNew) {
            hasChanged = true;
        }
    }

    /** If there are any, these packages and those under them are the application, wherever they came from. */
    public void setOwnPackages(List<String> packages) {
        ownPackages = List.copyOf(packages);
        hasChanged = true;
    }

    public boolean isOwn(Frame frame) {
        return ownPackages.isEmpty() ? isOwn(frame.type(), placeOf(frame.type())) : frame.isIn(ownPackages);
    }

    /** A folder holds only what is being worked on, but for the launcher of a Spring Boot jar that has been unpacked. */
    private static boolean isOwn(String type, Place place) {
        return place != null
                && place.isApplications
                && (place.jar.isEmpty() ? !type.startsWith("org.springframework.boot.loader.") : !WellKnown.has(type));
    }

    /** As in {@code OwnCodeEvent}. */
    public synchronized String ownCode() {
        if (hasChanged) {
            hasChanged = false;
            Set<String> names = new TreeSet<>();
            ownPackages.forEach(name -> names.add(name + ".**"));
            if (ownPackages.isEmpty()) {
                addOwnCodeTo(names);
            }
            ownCode = String.join("\n", names);
        }
        return ownCode;
    }

    private void addOwnCodeTo(Set<String> names) {
        byPackage.forEach((name, place) -> {
            if (isOwn(name, place)) {
                names.add(name + '*');
            }
        });
        byClass.forEach((type, place) -> {
            if (isOwn(type, place) != names.contains(OwnCode.packageOf(type) + '*')) {
                names.add(isOwn(type, place) ? type : '!' + type);
            }
        });
    }

    /** Whether two classes are known to have come from different jars or folders. */
    boolean areApart(String className, String other) {
        Place place = placeOf(className);
        Place others = placeOf(other);
        return place != null && others != null && place != others;
    }

    /** The jar of a library's class, or its package if the application has bundled it. Empty for the application's own. */
    String libraryOf(String className) {
        Place place = placeOf(className);
        if (place == null || place.jar.isEmpty() || isOwn(new Frame(className, "", null, 0))) {
            return "";
        }
        return place.isApplications ? WellKnown.packageOf(className) : place.jar;
    }

    private Place placeOf(String className) {
        String type = OwnCode.outermost(className);
        return byClass.getOrDefault(type, byPackage.get(OwnCode.packageOf(type)));
    }
}
