package io.nativescope.malloc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The process's file descriptors at one moment.
 *
 * @param unseen those of the open ones that the hooks did not see opened: the JVM's own, and those from before the hooks
 * @param opened for each of {@link #SORTS}, how many have ever been opened
 * @param unsampled for each of them, the open ones that have no record
 */
record Descriptors(long open, long limit, long unseen, Map<Sort, Long> opened, Map<Sort, Long> unsampled) {
    static final List<Sort> SORTS = List.of(Sort.FILE, Sort.SOCKET, Sort.SELECTOR, Sort.PIPE, Sort.OTHER_DESCRIPTOR);

    static Descriptors count() {
        long[] fields = MallocHooks.countDescriptors();
        return new Descriptors(fields[0], fields[1], fields[2], bySort(fields, 3), bySort(fields, 3 + SORTS.size()));
    }

    private static Map<Sort, Long> bySort(long[] fields, int first) {
        Map<Sort, Long> counts = new HashMap<>();
        for (int i = 0; i < SORTS.size(); i++) {
            counts.put(SORTS.get(i), fields[first + i]);
        }
        return counts;
    }
}
