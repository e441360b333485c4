package io.nativescope.ledger.sites;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Knows which jar each package came from, so that a finding can say that its line is a library's. */
public final class Jars {
    private static final int MAX_PACKAGES = 20_000;

    private final Map<String, String> byPackage = new ConcurrentHashMap<>();
    private volatile String programs = "";

    /** {@code isPrograms} is true for the jar that holds the main class. */
    public void add(String className, String jar, boolean isPrograms) {
        if (byPackage.size() < MAX_PACKAGES) {
            byPackage.putIfAbsent(packageOf(className), jar);
        }
        if (isPrograms) {
            programs = jar;
        }
    }

    /** Empty unless the class is from a jar other than the program's. */
    String libraryOf(String className) {
        String jar = byPackage.getOrDefault(packageOf(className), programs);
        return jar.equals(programs) ? "" : jar;
    }

    private static String packageOf(String className) {
        return className.substring(0, className.lastIndexOf('.') + 1);
    }
}
