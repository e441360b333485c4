package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every death has a cause, and a JVM that runs is not taken for dead. */
class DeathIT extends EndToEnd {
    private static final Program RUNS_OUT = Program.of("services/RunsOut");
    private static final Program SERVICE = Program.of("services/Service");

    private Outcome runToAnyEnd(Program program, String... args) {
        Child child = recorder.start(program, args);
        child.finish();
        return recorder.report(program, child);
    }

    private static String ending(Outcome outcome) {
        return outcome.recording().get("ending").getAsString();
    }

    @OnEachJdk
    void aFullHeapThatEndsTheJvmAtOnceIsNamed() {
        recorder.options("mode=production").flags("-Xmx96m", "-XX:+ExitOnOutOfMemoryError");
        Outcome outcome = runToAnyEnd(RUNS_OUT, "heap");

        assertThat(outcome.child().finish()).isEqualTo(3);
        assertThat(outcome.child().out()).contains("Terminating due to java.lang.OutOfMemoryError");
        assertThat(outcome.warnings()).containsExactly("heap-growth jvm.heap 1 at kept");
        assertThat(ending(outcome)).isEqualTo("out-of-memory");
    }

    @OnEachJdk
    void aFullHeapThatCrashesTheJvmIsNoNativeCrash() {
        recorder.options("mode=production").flags("-Xmx96m", "-XX:+CrashOnOutOfMemoryError");
        Outcome outcome = runToAnyEnd(RUNS_OUT, "heap");

        assertThat(outcome.warnings()).containsExactly("heap-growth jvm.heap 1 at kept");
        assertThat(ending(outcome)).isEqualTo("out-of-memory");
    }

    @OnEachJdk
    void directMemoryIsBlamedOnTheLineThatHeldMost() throws IOException {
        Child child = recorder.options("mode=production,period=200ms")
                .flags("-XX:MaxDirectMemorySize=16m")
                .start(RUNS_OUT, "direct")
                .await("hoarding");
        eventually().until(() -> Cli.run("top", "native", recorder.out()).out().contains(" 120 "));
        Files.createFile(folder.resolve("go"));
        Outcome outcome = recorder.report(RUNS_OUT, child.succeed());

        assertThat(outcome.warnings()).containsExactly("out-of-memory jvm.direct-memory 1 at hoarded");
        assertThat(outcome.related(outcome.warnings().get(0)))
                .containsExactly("the allocation that failed at last straw");
    }

    @OnEachJdk
    void threadsAreBlamedOnTheLineThatStartedMost() {
        assertThat(recorder.run(RUNS_OUT, "threads").warnings())
                .containsExactly("out-of-memory jvm.thread 1 at started");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:-ExitOnOutOfMemoryError", "-XX:+ExitOnOutOfMemoryError"})
    void metaspaceIsNamed(String flag) {
        recorder.flags("-XX:MaxMetaspaceSize=48m", flag);

        assertThat(runToAnyEnd(RUNS_OUT, "metaspace").warnings())
                .filteredOn(warning -> !warning.matches("class-growth jvm.class-loader \\d+ at KEPT.*"))
                .singleElement()
                .asString()
                .startsWith("out-of-memory jvm.metaspace 1");
    }

    @Test
    void anErrorThatTheProgramMakesUpIsNoFinding() {
        assertThat(recorder.run(RUNS_OUT, "nothing").faults()).isEmpty();
    }

    @OnEachJdk
    void anAbortAfterTheLastSnapshotIsACrash() {
        Outcome outcome = runToAnyEnd(Program.of("services/LateAbort"));

        assertThat(outcome.child().finish()).isEqualTo(134);
        assertThat(outcome.warnings()).containsExactly("native-crash jvm.crash 1 at nowhere");
        assertThat(Outcome.objects(outcome.json(), "recordings")).hasSize(1);
        assertThat(ending(outcome)).isEqualTo("crash");
    }

    @Test
    void aKilledJvmIsToldFromARunningOneAndFromACopy() throws IOException {
        Child child = recorder.options("mode=production,period=200ms").start(SERVICE, "idle");
        eventually()
                .until(() -> Cli.run("report", recorder.out())
                        .out()
                        .replaceAll("\\s+", " ")
                        .contains("it was still running."));
        Path copy = folder.resolve("copy");
        recorder.start(List.of("cp", "-a", recorder.out().toString(), copy.toString()))
                .succeed();

        assertThat(ending(recorder.report(SERVICE, child))).isEqualTo("running");
        assertThat(ending(Outcome.of(SERVICE, child, copy))).isEqualTo("unknown");

        child.close();
        Path merged = folder.resolve("merged.jfr");
        assertThat(Cli.run("merge", "--output", merged, recorder.out()).status())
                .isZero();

        assertThat(recorder.report(SERVICE, child).text()).contains("No warnings, but the JVM died suddenly");
        assertThat(ending(Outcome.of(SERVICE, child, merged))).isEqualTo("killed");
    }

    @Test
    void restartsDoNotFillTheFolder() throws IOException {
        Path out = Files.createDirectory(folder.resolve("shared"));
        Path users = Files.write(out.resolve("host-1-0123456789abcdef.jfr"), new byte[2 << 20]);
        recorder.options("mode=production,keep=1m,out=" + out);
        Child survivor = recorder.start(SERVICE, "idle").await("step 1;");
        List<Long> pids = new ArrayList<>();
        for (int start = 0; start < 3; start++) {
            try (Child child = recorder.start(SERVICE, "idle").await("step 15;")) {
                pids.add(child.process().pid());
            }
        }
        recorder.start(SERVICE, "idle");

        eventually()
                .untilAsserted(() -> assertThat(out.toFile().list())
                        .noneMatch(name ->
                                name.contains("-" + pids.get(0) + '-') || name.contains("-" + pids.get(1) + '-')));
        assertThat(out.toFile().list())
                .anyMatch(name -> name.contains("-" + survivor.process().pid() + '-'))
                .anyMatch(name -> name.contains("-" + pids.get(2) + '-'));
        assertThat(users).exists();
    }
}
