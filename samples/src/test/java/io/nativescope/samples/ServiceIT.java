package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Services that warm up, leak late, or look larger than they are. */
class ServiceIT extends EndToEnd {
    private static final Program SERVICE = Program.of("services/Service");
    private static final long MB = 1 << 20;

    private Outcome await(Program program, Child child, Path out, String text) {
        eventually()
                .until(() -> Cli.run("report", "--all", out)
                        .out()
                        .replaceAll("\\s+", " ")
                        .contains(text));
        return Outcome.of(program, child, out);
    }

    @Test
    void aPoolThatFillsIsNoLeakThoughLeakedPoolsAre() {
        recorder.options("mode=production,period=500ms");
        Child filling = recorder.start(SERVICE, "pool");
        Path fillings = recorder.out();
        Child leaking = recorder.start(SERVICE, "pools");

        eventually()
                .untilAsserted(() -> assertThat(Cli.run("report", "--lasting-growth", "15s", recorder.out())
                                .out())
                        .containsPattern("WARNING.*threads are piling up")
                        .contains("at Service.main("));
        leaking.close();
        filling.await("step 200;").close();
        assertThat(Outcome.of(SERVICE, filling, fillings).faults()).isEmpty();
    }

    @Test
    void aMemtableThatFillsIsShownWithWhatBoundsIt() {
        Program program = Program.of("services/FillsMemtable", Library.fromCentral("rocksdbjni-11.8.1-linux64"));
        Child child = recorder.options("mode=production,period=500ms").start(program);
        Outcome outcome = await(program, child, recorder.out(), "bounded by RocksDB's write_buffer_size");

        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.infos()).anyMatch(info -> info.matches("native-memory-leak malloc \\d+ at written"));
    }

    @Test
    void aLateLeakIsSuspectedFromWhenItBeganThoughThatChunkIsGone() throws IOException {
        Child child = recorder.options("mode=production,period=200ms,max-age=3s")
                .start(SERVICE, "late")
                .await("step 50;");
        Instant began = Instant.now();
        Files.createFile(folder.resolve("go"));
        eventually().until(() -> Cli.run("report", recorder.out()).status() == 1);
        Instant named = Instant.now();
        eventually()
                .until(() -> Instant.parse(recorder.report(SERVICE, child)
                                .recording()
                                .get("start")
                                .getAsString())
                        .isAfter(named));
        Outcome outcome = await(SERVICE, child, recorder.out(), "are piling up");

        assertThat(outcome.warnings()).singleElement().asString().matches("handle-leak zip.deflater \\d+ at late");
        assertThat(outcome.finding().get("certainty").getAsString()).isEqualTo("suspected");
        assertThat(Instant.parse(outcome.finding().get("since").getAsString())).isBetween(began.minusSeconds(2), named);
    }

    @Test
    void aDeadlockThatEndedIsNoLongerAWarning() throws IOException {
        Child child = recorder.options("mode=production").start(SERVICE, "deadlock");
        await(SERVICE, child, recorder.out(), "2 threads are deadlocked");
        Files.createFile(folder.resolve("go"));

        assertThat(await(SERVICE, child, recorder.out(), "2 threads were deadlocked for a time")
                        .warnings())
                .isEmpty();
    }

    @Test
    void aThreadThatOnlyWaitsForACoreIsNotStuck() {
        Outcome outcome =
                recorder.flags(CriticalSectionIT.ROOM_WITHOUT_A_COLLECTION).run(Program.of("services/Starved"));

        assertThat(outcome.warnings()).noneMatch(warning -> warning.startsWith("long-critical-section"));
    }

    @OnEachJdk
    void theAccountAgreesWithTheKernelUnderZgc() {
        Outcome outcome = recorder.flags("-XX:+UseZGC", "-Xmx400m").run(Program.of("services/Footprint"));
        JsonObject parts = outcome.recording().getAsJsonObject("memory").getAsJsonObject("parts");

        // The kernel's proportional size counts a page once, however often it is mapped.
        assertThat(last(parts, "heap") + last(parts, "sharedMemory"))
                .isCloseTo(1024 * Long.parseLong(outcome.child().out().strip()), within(45 * MB));
        assertThat(last(parts, "heap")).isGreaterThan(95 * MB);
        assertThat(last(parts, "rest")).isLessThan(60 * MB);
    }

    @Test
    void untouchedPagesAreNotHeldAndSharedMemoryIsNoFile() {
        Outcome outcome = recorder.run(Program.of("services/Footprint"));
        JsonObject parts = outcome.recording().getAsJsonObject("memory").getAsJsonObject("parts");
        JsonObject details = outcome.finding().getAsJsonObject("details");

        assertThat(outcome.warnings()).singleElement().asString().endsWith("at untouched");
        assertThat(outcome.finding().get("certainty").getAsString()).isEqualTo("proven");
        assertThat(details.get("allocatedBytes").getAsLong()).isGreaterThan(1500 * MB);
        assertThat(details.get("bytes").getAsLong()).isLessThan(210 * MB);
        assertThat(last(parts, "sharedMemory")).isCloseTo(40 * MB, within(2 * MB));
    }

    private static long last(JsonObject parts, String part) {
        return parts.getAsJsonObject(part).get("last").getAsLong();
    }
}
