package io.nativescope.vitals;

import java.util.Map;

/** {@code io.nativescope:type=Memory}. Every figure is in bytes, and 0 if it is not known. */
public interface AccountMXBean {
    long getResident();

    /** They add up to the resident size, and have the names that the JSON report gives them. */
    Map<String, Long> getParts();

    Map<String, Long> getMallocByLibrary();

    long getContainerLimit();

    long getContainerUsed();
}
