package io.nativescope.vitals;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The memory limit of this process's control group, or of one above it, in version 1 or 2. */
final class Container {
    /** Version 1 says "no limit" with a huge number. */
    private static final long NO_LIMIT = 1L << 60;

    /** {@code used} leaves out the caches of files and their names, which the kernel drops before it kills. Both are 0 without a limit. */
    record Use(long limit, long used) {}

    private final UnaryOperator<String> files;
    private final List<String> folders = new ArrayList<>();
    private boolean isOld;

    /** {@code files} returns the text of a file, or nothing. */
    Container(UnaryOperator<String> files) {
        this.files = files;
        String group = null;
        for (String line : files.apply("/proc/self/cgroup").split("\n")) {
            String[] parts = line.split(":", 3);
            if (parts.length == 3 && !isOld && (parts[1].isEmpty() || hasMemory(parts[1]))) {
                isOld = !parts[1].isEmpty();
                group = parts[2];
            }
        }
        for (String mount : group == null
                ? new String[0]
                : files.apply("/proc/self/mountinfo").split("\n")) {
            String[] parts = mount.split(" ");
            if (parts.length > 8
                    && folders.isEmpty()
                    && holdsTheGroups(parts[parts.length - 3], parts[parts.length - 1])) {
                addFolders(parts[3], parts[4], group);
            }
        }
    }

    private static boolean hasMemory(String controllers) {
        return ("," + controllers + ",").contains(",memory,");
    }

    private boolean holdsTheGroups(String fileSystem, String options) {
        return isOld ? fileSystem.equals("cgroup") && hasMemory(options) : fileSystem.equals("cgroup2");
    }

    /** A container's mount shows only the groups under its root. */
    private void addFolders(String root, String mountPoint, String group) {
        String below = root.equals("/") ? group : group.startsWith(root) ? group.substring(root.length()) : "";
        for (; below.length() > 1; below = below.substring(0, Math.max(0, below.lastIndexOf('/')))) {
            folders.add(mountPoint + below);
        }
        folders.add(mountPoint);
    }

    /** Reads the group that has the least room left. */
    Use read() {
        Use tightest = new Use(0, 0);
        for (String folder : folders) {
            String statistics = files.apply(folder + "/memory.stat");
            long limit = limit(folder, statistics);
            if (limit > 0 && limit < NO_LIMIT) {
                Use use = new Use(limit, used(folder, statistics));
                tightest =
                        tightest.limit == 0 || use.limit - use.used < tightest.limit - tightest.used ? use : tightest;
            }
        }
        return tightest;
    }

    /** Version 1 also tells the limit of a group above that the container's mount does not show. */
    private long limit(String folder, String statistics) {
        long own = number(files.apply(folder + (isOld ? "/memory.limit_in_bytes" : "/memory.max")));
        long inherited = figure(statistics, "hierarchical_memory_limit");
        return inherited > 0 && (own == 0 || inherited < own) ? inherited : own;
    }

    /** Version 1 does not split the kernel's own memory. Where that is much, it is nearly all reclaimable. */
    private long used(String folder, String statistics) {
        long used = number(files.apply(folder + (isOld ? "/memory.usage_in_bytes" : "/memory.current")));
        long slab = isOld
                ? number(files.apply(folder + "/memory.kmem.usage_in_bytes"))
                : figure(statistics, "slab_reclaimable");
        String prefix = isOld ? "total_" : "";
        return Math.max(
                0,
                used
                        - slab
                        - figure(statistics, prefix + "active_file")
                        - figure(statistics, prefix + "inactive_file"));
    }

    private static long figure(String statistics, String name) {
        for (String line : statistics.split("\n")) {
            if (line.startsWith(name + ' ')) {
                return number(line.substring(name.length()));
            }
        }
        return 0;
    }

    private static long number(String text) {
        String digits = text.strip();
        return digits.isEmpty() || digits.length() > 18 || !Character.isDigit(digits.charAt(0))
                ? 0
                : Long.parseLong(digits);
    }
}
