package io.nativescope.vitals;

import java.util.List;
import java.util.Map;

/** {@code io.nativescope:type=Handles}. Each map is by kind, as in {@code hdf5.dataspace}. */
public interface HandlesMXBean {
    Map<String, Long> getLiveHandles();

    /** For the kinds whose size is known, and {@code malloc} for all libraries' blocks. They may be estimates. */
    Map<String, Long> getLiveBytes();

    /** Since watching began. */
    Map<String, Long> getOpenedHandles();

    /**
     * Stops the JVM for a search of its heap, and tells for each site with many live handles what refers to them. The recording
     * gets the same.
     */
    List<String> findHolders();
}
