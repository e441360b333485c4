package io.nativescope.vitals;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ContainerTest {
    private static final String VERSION_2 =
            "30 24 0:26 %s /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

    private final Map<String, String> files = new HashMap<>();

    private Container.Use read() {
        return new Container(path -> files.getOrDefault(path, "")).read();
    }

    private void group(String folder, String limit, long used) {
        files.put(folder + "/memory.max", limit + '\n');
        files.put(folder + "/memory.current", used + "\n");
        files.put(folder + "/memory.stat", "anon 5\nactive_file 30\ninactive_file 50\nslab_reclaimable 20\n");
    }

    @Test
    void whatTheKernelCanDropIsNoUse() {
        files.put("/proc/self/cgroup", "0::/\n");
        files.put("/proc/self/mountinfo", VERSION_2.formatted("/"));
        group("/sys/fs/cgroup", "1000", 700);

        assertThat(read()).isEqualTo(new Container.Use(1000, 600));
    }

    @Test
    void theGroupWithTheLeastRoomCountsThoughItIsAbove() {
        files.put("/proc/self/cgroup", "0::/pods/pod/app\n");
        files.put("/proc/self/mountinfo", VERSION_2.formatted("/"));
        group("/sys/fs/cgroup/pods/pod/app", "1000", 300);
        group("/sys/fs/cgroup/pods/pod", "2000", 1900);
        group("/sys/fs/cgroup/pods", "max", 9000);

        assertThat(read()).isEqualTo(new Container.Use(2000, 1800));
    }

    @Test
    void version1WinsWhereBothAreMountedAndItsMountHidesTheGroupsAbove() {
        files.put("/proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/docker/abc\n");
        files.put(
                "/proc/self/mountinfo",
                VERSION_2.formatted("/docker/abc")
                        + "33 30 0:29 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
        files.put("/sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
        files.put("/sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
        files.put("/sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 1000\n");
        assertThat(read()).isEqualTo(new Container.Use(4096, 2000));

        files.put("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        assertThat(read().limit()).isZero();
    }

    @Test
    void version1TellsOfALimitAboveItsMountAndOfTheKernelsCaches() {
        files.put("/proc/self/cgroup", "4:memory:/pod/app\n");
        files.put("/proc/self/mountinfo", "33 30 0:29 /pod/app /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
        files.put("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        files.put("/sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
        files.put("/sys/fs/cgroup/memory/memory.kmem.usage_in_bytes", "500\n");
        files.put("/sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit 4096\n");

        assertThat(read()).isEqualTo(new Container.Use(4096, 2500));
    }

    @Test
    void withoutGroupsThereIsNoLimit() {
        assertThat(read()).isEqualTo(new Container.Use(0, 0));
    }
}
