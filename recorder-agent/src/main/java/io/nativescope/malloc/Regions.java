package io.nativescope.malloc;

import java.util.Optional;

/**
 * How much of each sort of region is resident.
 *
 * @param arenas all that glibc's allocator holds for its smaller blocks, live or free
 * @param arenasAtStart the same, when the watch began
 * @param jvm the other regions that the JVM had reserved before the application began
 * @param freed not a region: the bytes that have been freed since the watch began
 * @param records the watch's own
 */
record Regions(long heap, long stacks, long arenas, long arenasAtStart, long jvm, long freed, long records) {
    static Optional<Regions> read() {
        long[] all = MallocHooks.account();
        return all.length == 0
                ? Optional.empty()
                : Optional.of(new Regions(all[0], all[1], all[2], all[3], all[4], all[5], all[6]));
    }
}
