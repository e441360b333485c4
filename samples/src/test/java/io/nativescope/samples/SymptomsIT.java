package io.nativescope.samples;

import static io.nativescope.samples.Library.HDF5_1_10;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Heap or native, hot or hung: each symptom gets the right answer and no wrong one. */
class SymptomsIT extends EndToEnd {
    private static final Program GROWING = Program.of("jvm/GrowingList");
    private static final Program ABSURD = Program.of("jvm/AbsurdArray");
    private static final Program MALLOC = Program.of("jvm/MallocLeak");
    private static final Program LOCKS = Program.of("jvm/TwoLocks");

    private Outcome runToAnyEnd(Program program, String... args) {
        Child child = recorder.start(program, args);
        child.finish();
        return recorder.report(program, child);
    }

    @OnEachJdk
    void aListThatFillsTheHeapIsBlamedAndTheGarbageBesideItIsNot() {
        recorder.flags("-Xmx64m").options("mode=production");
        Outcome outcome = runToAnyEnd(GROWING);

        assertThat(outcome.warnings()).containsExactly("heap-growth jvm.heap 1 at kept");
        assertThat(outcome.text())
                .startsWith("Memory of GrowingList")
                .contains("The heap grew until it was full", "after an OutOfMemoryError");

        JmcRules.assertAgreeWith(outcome);
    }

    @OnEachJdk
    void topAllocRanksBySiteTypeAndThread() {
        Outcome outcome = recorder.flags("-Xmx64m").run(Program.of("jvm/Churn"));

        assertThat(outcome.faults()).isEmpty();
        assertThat(outcome.top("alloc", "alloc")).endsWith("at most");
        assertThat(outcome.top("alloc", "alloc", "--by", "type")).contains(" long[] ");
        assertThat(outcome.top("alloc", "alloc", "--by", "thread")).contains(" main ");
    }

    @OnEachJdk
    void oneAbsurdArrayIsNoGrowth() {
        recorder.flags("-Xmx64m");
        Outcome large = runToAnyEnd(ABSURD, "1500000000");
        assertThat(large.faults()).isEmpty();
        assertThat(large.text()).contains("OutOfMemoryError for 11 GB (Java heap space) at AbsurdArray.read(");
        assertThat(large.top("alloc", "out-of-memory"))
                .startsWith("12000000016 ")
                .endsWith("at absurd");
        assertThat(Cli.run("top", "alloc", large.recordings()).out()).contains("at AbsurdArray.main(", "Sampled");

        assertThat(runToAnyEnd(ABSURD, "2147483647").top("alloc", "out-of-memory"))
                .contains("exceeds VM limit")
                .endsWith("at absurd");
    }

    @ParameterizedTest
    @ValueSource(strings = {"G1", "Parallel", "Serial"})
    void anErrorThatIsCaughtStillShows(String collector) {
        recorder.flags("-Xmx64m", "-XX:+Use" + collector + "GC");
        Outcome outcome = recorder.run(Program.of("jvm/Caught"));

        assertThat(outcome.warnings()).containsExactly("heap-growth jvm.heap 1 at kept");
        assertThat(outcome.top("alloc", "out-of-memory")).endsWith("at absurd");
    }

    @OnEachJdk
    void aSpinningThreadIsHotAndItsLockCostsAnotherTime() {
        Outcome outcome = recorder.run(Program.of("jvm/Spinner"));

        assertThat(outcome.faults()).isEmpty();
        assertThat(outcome.top("cpu", "cpu-java")).contains(" Spinner.spin ");
        assertThat(outcome.top("locks", "lock-sites")).matches("[2-9]\\d{9} Spinner\\$Ticket at .*");
        assertThat(Cli.run("top", "cpu", "--limit", "1000", outcome.recordings())
                        .out())
                .as("the recorder's own work is not listed by method")
                .contains("Spinner.spin")
                .doesNotContain("io.nativescope.", "jdk.jfr.");
    }

    @OnEachJdk
    void aDeadlockIsNamedFromAJvmThatWasKilledWhileHung() {
        Child child = recorder.options("mode=production").start(LOCKS).await("holding");
        eventually().until(() -> Cli.run("report", recorder.out()).status() == 1);
        child.close();

        Outcome outcome = recorder.report(LOCKS, child);
        assertThat(outcome.warnings()).singleElement().asString().startsWith("deadlock jvm.lock 2 at");
        assertThat(outcome.text())
                .containsPattern(
                        "\"auditor\" holds ReentrantLock@\\w+ and wants Object@\\w+ at TwoLocks.look.*at TwoLocks.audit")
                .containsPattern("\"main\" holds Object@\\w+ and wants \\S+ at TwoLocks.main")
                .doesNotContain("bystander");
    }

    @Test
    void aCycleThatATimeLimitBreaksIsNoDeadlock() {
        Outcome outcome = recorder.run(LOCKS, "gives up");

        assertThat(outcome.child().out()).contains("gave up");
        assertThat(outcome.faults()).isEmpty();
    }

    @Test
    void withoutTheAllocatorHooksOnlyGrowthThatNothingExplainsIsCalledUntracked() {
        recorder.options("mode=production,period=500ms,malloc=false").flags("-Xms1g", "-Xmx1g", "-Xmn400m");
        // They mostly sleep, so they run at once.
        Map<String, Supplier<Outcome>> runs = new HashMap<>();
        for (String way : List.of("malloc", "garbage", "direct", "heap")) {
            Child child = recorder.start(MALLOC, way);
            Path out = recorder.out();
            runs.put(way, () -> Outcome.of(MALLOC, child.succeed(), out));
        }

        Outcome malloc = runs.get("malloc").get();
        assertThat(malloc.warnings()).containsExactly("untracked-native-growth process.memory 1 at nowhere");
        assertThat(malloc.finding()
                        .getAsJsonObject("details")
                        .get("bytesPerSecond")
                        .getAsLong())
                .isBetween(3L << 20, 8L << 20);
        assertThat(Cli.run("report", "--memory-time", "1m", malloc.recordings()).status())
                .isZero();
        JmcRules.assertAgreeWith(malloc);
        for (String way : List.of("garbage", "direct", "heap")) {
            Outcome other = runs.get(way).get();
            JsonObject resident = other.recording().getAsJsonObject("memory").getAsJsonObject("resident");
            assertThat(resident.get("last").getAsLong() - resident.get("first").getAsLong())
                    .as(way)
                    .isGreaterThan(50 << 20);
            assertThat(other.findings())
                    .as(way)
                    .noneMatch(finding -> finding.get("rule").getAsString().equals("untracked-native-growth"));
            assertThat(other.warnings()).as(way).isEmpty();
        }
    }

    @Test
    void topNativeShowsLiveBesideTotal() {
        Outcome outcome = recorder.run(Program.of("hdf5/AppendLeak", HDF5_1_10), "1237");

        assertThat(outcome.top("native", "native"))
                .startsWith("1237 hdf5.dataspace at AppendLeak.length")
                .endsWith("at leak");
        assertThat(Cli.run("top", "native", "--limit", "1", "--stacks", outcome.recordings())
                        .out())
                .containsPattern("1 +100.0% +100.0% +1,237 +1,237  hdf5.dataspace")
                .contains("at AppendLeak.main(", " more");
        assertThat(Cli.run("top", "native", folder.resolve("none.jfr")).status())
                .isEqualTo(2);
    }

    @OnEachJdk
    void detailedAllocationIsSwitchedInARunningJvm() throws InterruptedException {
        Child child = recorder.options("period=200ms").start(MALLOC, "garbage");
        eventually().until(() -> Cli.run("report", recorder.out()).status() != 2);
        assertThat(Cli.run("top", "alloc", recorder.out()).out()).doesNotContain("while detailed recording was on");

        List<String> jcmd = List.of(
                recorder.jdk().tool("jcmd"), Long.toString(child.process().pid()));
        Path jfc = Path.of("recorder-agent/target/classes/nativescope.jfc").toAbsolutePath();
        for (String command :
                List.of("JFR.start name=detail settings=" + jfc + " allocations=true", "JFR.stop name=detail")) {
            recorder.start(Stream.concat(jcmd.stream(), Stream.of(command)).toList())
                    .succeed();
            Thread.sleep(1000);
        }
        child.process().destroy();
        child.finish();
        assertThat(recorder.report(MALLOC, child).top("alloc", "alloc-detailed"))
                .contains("MallocLeak.main(");
    }
}
