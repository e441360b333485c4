package io.nativescope.samples;

import static io.nativescope.samples.LeakingServer.SERVER;
import static io.nativescope.samples.LeakingServer.assertNamesOnlyTheLeak;
import static io.nativescope.samples.Library.*;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.jmc.Items;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProductionIT extends EndToEnd {

    private static final Program LEAK = Program.of("hdf5/AppendLeak", HDF5_1_10);

    private Child serve(String options, String rate) {
        return recorder.options("mode=production," + options)
                .start(SERVER, rate)
                .await("serving");
    }

    /** Reports on the running JVM until a warning has a stack. Before a handle is sampled, it has only a function. */
    private JsonObject firstVerdict() throws InterruptedException {
        for (int tries = 0; tries < 60; tries++) {
            Cli report = Cli.run("report", "--format", "json", recorder.out());
            if (report.status() == 1) {
                JsonObject json = JsonParser.parseString(report.out()).getAsJsonObject();
                if (Outcome.objects(Outcome.objects(json, "findings").get(0), "stack")
                                .size()
                        > 1) {
                    return json;
                }
            }
            Thread.sleep(500);
        }
        throw new AssertionError("no leak was named in 60 reports");
    }

    /** Lets the server run on for a while, since a first verdict has no margin. */
    private Child serveUntilNamed(String options, String rate) throws InterruptedException {
        Child child = serve(options, rate);
        firstVerdict();
        Thread.sleep(3000);
        return child;
    }

    static Stream<Object[]> deaths() {
        return Jdk.installed().stream()
                .flatMap(jdk -> Stream.of(
                                "KILL killed",
                                "TERM SIGTERM",
                                "segfault crash",
                                "halt halt",
                                "OutOfMemoryError exit|unknown")
                        .map(death -> new Object[] {jdk, death.split(" ")[0], death.split(" ")[1]}));
    }

    @ParameterizedTest
    @MethodSource("deaths")
    void aDeadJvmsRecordingNamesTheLeak(Jdk jdk, String death, String ending) throws Exception {
        recorder.on(jdk).flags("-Xmx64m");
        Child child = serveUntilNamed("period=200ms", "1000");
        if (death.matches("[A-Z]+")) {
            recorder.start(List.of(
                            "sh", "-c", "kill -" + death + ' ' + child.process().pid()))
                    .succeed();
        } else {
            Files.createFile(folder.resolve(death));
        }
        child.finish();
        Outcome outcome = recorder.report(SERVER, child);

        assertNamesOnlyTheLeak(outcome.json());
        assertThat(outcome.recording().get("ending").getAsString()).matches(ending);
        assertThat(outcome.text().contains("native-crash")).isEqualTo(ending.equals("crash"));
        assertThat(Cli.run("merge", "-o", folder.resolve("one.jfr"), recorder.out())
                        .status())
                .isZero();
        assertThat(Items.analyse(JmcRules.load(List.of(folder.resolve("one.jfr"))), Thresholds.DEFAULT)
                        .findings())
                .anyMatch(finding -> finding.severity() == Severity.WARNING);
    }

    @Test
    void theLeakIsStillNamedWhenItsFirstChunksAreGone() throws InterruptedException {
        Child child = serveUntilNamed("period=500ms,max-age=1s", "1000");
        child.close();
        Outcome outcome = recorder.report(SERVER, child);

        assertNamesOnlyTheLeak(outcome.json());
        assertThat(Duration.between(
                        Instant.parse(outcome.recording().get("start").getAsString()),
                        Instant.parse(outcome.recording().get("end").getAsString())))
                .isLessThan(Duration.ofMillis(4000));
    }

    @Test
    void aSlowLeakIsNamedBesideHeavyTrafficThroughTheSameHelper() throws InterruptedException {
        serve("period=1s", "200000");

        assertNamesOnlyTheLeak(firstVerdict());
    }

    @Test
    void maxSizeHolds() throws Exception {
        recorder.enabling("HandleOpen");
        Child child = serveUntilNamed("period=500ms,max-size=1m", "10000");
        eventually().until(() -> recorder.report(SERVER, child).total("hdf5.dataspace", "opened") >= 90_000);
        child.process().destroy();
        child.finish();
        Outcome outcome = recorder.report(SERVER, child);
        assertNamesOnlyTheLeak(outcome.json());
        assertThat(outcome.events("nativescope.HandleOpen")).hasSizeBetween(1, 80_000);
        assertThat(Files.size(outcome.files().get(0))).isLessThan(1_500_000);
    }

    @OnEachJdk
    void theEventsReachTheUsersOwnRecordingAndItsSecretsAreMentioned() throws IOException {
        Path jfc = Path.of("recorder-agent/target/classes/nativescope.jfc").toAbsolutePath();
        Files.createDirectories(folder.resolve("out1"));
        recorder.flags("-XX:StartFlightRecording:filename=out1/own.jfr,settings=default,settings=" + jfc
                + ",handle-calls=true");
        Outcome outcome = recorder.options("record=false").run(LEAK, "10");

        assertThat(outcome.warnings()).containsExactly("handle-leak hdf5.dataspace 10 at leak");
        assertThat(outcome.events("nativescope.HandleOpen")).hasSize(34);
        assertThat(outcome.text()).contains("Take care before sharing");
    }

    @OnEachJdk
    void ourRecordingHasNoSecretsAndLeavesAChosenRepositoryAlone() throws IOException {
        recorder.flags("-XX:FlightRecorderOptions:repository=chosen", "-Dpassword=hunter2");
        Child child = recorder.start(SERVER, "100").await("serving");

        try (Stream<Path> files = Files.walk(recorder.out())) {
            assertThat(files.filter(file -> file.toString().endsWith(".jfr"))).hasSize(1);
        }
        assertThat(folder.resolve("chosen")).isNotEmptyDirectory();
        child.process().destroy();
        child.finish();
        assertThat(Files.readString(recorder.report(SERVER, child).files().get(0), StandardCharsets.ISO_8859_1))
                .doesNotContain("hunter2");
    }

    @Test
    void pastItsCapTheLedgerSamplesAndSaysSo() {
        Outcome outcome = recorder.options("mode=production,max-memory=1m").run(LEAK, "50000");

        assertThat(outcome.watched()).contains("handles dropped");
        assertThat(outcome.recording().get("totals").toString()).contains("\"live\":50000");
        assertThat(outcome.warnings()).anyMatch(warning -> warning.endsWith(" at leak"));
    }

    @Test
    void keepsNoClassLoaderAlive() {
        assertThat(recorder.run(Program.of("hdf5/Unloading", HDF5_1_10)).child().out())
                .contains("unloaded");
    }

    @Test
    void worksBesideJacocoAndAnotherCopyOfAsm() {
        Library asm = fromCentral("asm-3.3.1");
        recorder.flags("-javaagent:"
                + fromCentral("org.jacoco.agent-0.8.16-runtime").installedJars().get(0));

        assertThat(recorder.run(Program.of("hdf5/AppendLeak", HDF5_1_10, asm), "7")
                        .warnings())
                .containsExactly("handle-leak hdf5.dataspace 7 at leak");
    }
}
