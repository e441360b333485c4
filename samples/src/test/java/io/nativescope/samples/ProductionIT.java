package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.nativescope.analysis.Severity;
import io.nativescope.analysis.Thresholds;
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
    private static final Program SERVER = Program.of("hdf5/Server", HDF5_1_10);
    private static final Program LEAK = Program.of("hdf5/AppendLeak", HDF5_1_10);

    /** Reports on the running JVM until the leak is named. */
    private Child serveUntilNamed(String options, String rate) throws InterruptedException {
        Child child = recorder.options("mode=production," + options)
                .start(SERVER, rate)
                .await("serving");
        // Until one of its handles has been sampled, a warning can name only the function.
        for (int tries = 0;
                !Cli.run("report", recorder.out()).out().matches("(?s).*WARNING((?!\n\n).)*at Server.main.*");
                tries++) {
            assertThat(tries).as("reports without the leak").isLessThan(60);
            Thread.sleep(500);
        }
        return child;
    }

    private static void assertNamesOnlyTheLeak(JsonObject report) {
        assertThat(Outcome.objects(report, "findings"))
                .filteredOn(finding -> !finding.get("rule").getAsString().equals("heap-growth"))
                .filteredOn(finding -> finding.get("severity").getAsString().equals("warning"))
                .singleElement()
                .satisfies(leak -> assertThat(Outcome.objects(leak, "stack"))
                        .extracting(frame -> frame.get("line").getAsInt())
                        .endsWith(lineOfTheLeak()));
    }

    private static int lineOfTheLeak() throws IOException {
        return Files.readAllLines(SERVER.source()).stream()
                        .map(String::strip)
                        .toList()
                        .indexOf("space();")
                + 1;
    }

    static Stream<Object[]> deaths() {
        return Jdk.installed().stream()
                .flatMap(jdk -> Stream.of(
                                "KILL unknown",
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
            // Filling the heap takes a second or two without leaking, which must be a small part of the recording.
            Thread.sleep(death.equals("OutOfMemoryError") ? 5000 : 0);
            Files.createFile(folder.resolve(death));
        }
        child.finish();
        Outcome outcome = recorder.report(SERVER, child);

        assertNamesOnlyTheLeak(outcome.json());
        assertThat(outcome.recording().get("ending").getAsString()).matches(ending);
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
        assertNamesOnlyTheLeak(
                recorder.report(SERVER, serveUntilNamed("period=1s", "200000")).json());
    }

    @Test
    void maxSizeHolds() throws Exception {
        Path jfc = Files.writeString(folder.resolve("calls.jfc"), """
        <configuration version="2.0">
          <event name="nativescope.HandleOpen"><setting name="enabled">true</setting></event>
        </configuration>""");
        Child child = serveUntilNamed("period=500ms,max-size=1m,settings=" + jfc, "10000");
        Outcome outcome = recorder.report(SERVER, child);
        while (outcome.total("hdf5.dataspace", "opened") < 90_000) {
            Thread.sleep(500);
            outcome = recorder.report(SERVER, child);
        }
        child.process().destroy();
        child.finish();

        outcome = recorder.report(SERVER, child);
        assertNamesOnlyTheLeak(outcome.json());
        assertThat(outcome.events("nativescope.HandleOpen")).hasSizeBetween(1, 80_000);
        assertThat(Files.size(outcome.files().get(0))).isLessThan(1_500_000);
    }

    @OnEachJdk
    void aDiskThatFillsAtAStrokeStopsOnlyTheRecording() throws Exception {
        // A file system of its own, which is copied out at the end.
        String script = """
        mkdir small && mount -t tmpfs -o size=16m none small || exit 9
        "$@" 2>said &
        until [ -e fill ]; do sleep 0.1; done
        cat /dev/zero >small/filler
        until [ -s said ]; do sleep 0.1; done
        sleep 1.5 && kill $! && wait $!
        echo "status $?" && cat said && cp -r small/out out1""";
        recorder.launcher(List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"));
        Child child = recorder.options("out=small/out,period=200ms")
                .start(SERVER, "100")
                .await("serving");
        Thread.sleep(3000);
        Files.createFile(folder.resolve("fill"));

        assertThat(child.succeed().out())
                .contains("status 143", "its disk is nearly full")
                .doesNotContain("jfr");
        Outcome outcome = recorder.report(SERVER, child);
        assertNamesOnlyTheLeak(outcome.json());
        assertThat(outcome.watched()).contains("recording dropped");
    }

    @OnEachJdk
    void attachingNamesTheLeakAndMayBeRepeated() {
        Child server = recorder.startWithoutAgent(SERVER, "1000").await("serving");
        String pid = Long.toString(server.process().pid());
        Child first = attach(pid, "6s");

        assertThat(first.finish()).as(first.err() + server.err()).isEqualTo(1);
        assertNamesOnlyTheLeak(JsonParser.parseString(first.out()).getAsJsonObject());
        assertThat(first.out()).contains("partly-watched");

        Child second = attach(pid, "1s");

        assertThat(second.finish()).as(second.err()).isIn(0, 1);
        assertThat(second.out()).contains("hdf5.dataspace").doesNotContain("handle-misuse");
        assertThat(server.process().isAlive()).isTrue();
    }

    private Child attach(String pid, String duration) {
        return recorder.start(
                recorder.nativescope(List.of("attach", pid, "--format", "json"), List.of("--duration", duration)));
    }

    @Test
    void attachingToWhatIsNoJvmSaysSoAndHarmsNothing() {
        Process sleeper = recorder.start(List.of("sleep", "60")).process();

        assertThat(Cli.run("attach", sleeper.pid()).err()).contains("is not a JVM");
        assertThat(Cli.run("attach", 99_999_999).err()).contains("there is no process");
        assertThat(sleeper.isAlive()).isTrue();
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

        assertThat(recorder.out().toFile().list()).hasSize(1);
        assertThat(folder.resolve("chosen")).isNotEmptyDirectory();
        child.process().destroy();
        child.finish();
        assertThat(Files.readString(recorder.report(SERVER, child).files().get(0), StandardCharsets.ISO_8859_1))
                .doesNotContain("hunter2");
    }

    @Test
    void pastItsCapTheLedgerKeepsTotalsAndSaysSo() {
        Outcome outcome = recorder.options("mode=production,max-memory=1m").run(LEAK, "50000");

        assertThat(outcome.watched()).contains("handles dropped");
        assertThat(outcome.recording().get("totals").toString()).contains("\"live\":50000");
        assertThat(outcome.warnings()).anyMatch(warning -> warning.endsWith(" at leak"));
    }

    @Test
    void anUnwritableFolderDoesNotReachTheApplication() {
        Child child = recorder.options("out=/proc/nowhere").start(LEAK, "3").succeed();

        assertThat(child.out()).startsWith("HDF5 counts");
        assertThat(child.err().lines()).singleElement().asString().contains("not recording", "/proc/nowhere");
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
