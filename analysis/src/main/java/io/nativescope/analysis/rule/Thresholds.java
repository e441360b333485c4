package io.nativescope.analysis;

import java.time.Duration;

/**
 * Where the rules draw their lines.
 *
 * @param minGrowth the least rise in a site's live count that can be called growth
 * @param minReferences how many global references from one site are a pile and not a cache
 * @param sectionInfo how long a critical section must last to be listed
 * @param sectionWarning how long one must last to be a warning, under a collector that has to wait
 * @param stall how long a blocking wait for an MPI request must last to be a warning
 * @param memoryGrowth the least rise in bytes, of the heap or the process, that can be called growth
 * @param memoryTime how long that rise must last
 */
public record Thresholds(
        long minGrowth,
        long minReferences,
        Duration sectionInfo,
        Duration sectionWarning,
        Duration stall,
        long memoryGrowth,
        Duration memoryTime) {
    public static final Thresholds DEFAULT = new Thresholds(
            10,
            100,
            Duration.ofMillis(10),
            Duration.ofMillis(100),
            Duration.ofSeconds(10),
            32 << 20,
            Duration.ofSeconds(15));
}
