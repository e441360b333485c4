package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is still found when handles are sampled, when the ledger's tables fill, and when a hook or the JDK lets it down. */
class LedgerIT extends EndToEnd {
    private static final String PROBE =
            "probe=" + Path.of("samples/src/test/programs/ledger/ledger.probe").toAbsolutePath();

    /** Starts a program with the optimising compiler on, and waits until its handles of a kind are sampled. */
    private Child startUntilSampled(Program program, String kind) {
        Child child = recorder.withC2().options("mode=production,period=500ms").start(program);
        eventually().until(() -> {
            Cli report = Cli.run("report", "--format", "json", recorder.out());
            return report.status() < 2
                    && Outcome.objects(JsonParser.parseString(report.out()).getAsJsonObject(), "recordings").stream()
                            .flatMap(recording -> Outcome.objects(recording, "totals").stream())
                            .anyMatch(total -> total.get("kind").getAsString().equals(kind)
                                    && total.get("estimated").getAsBoolean());
        });
        return child;
    }

    @Test
    void aRareLeakOnALineThatIsBeingSampledIsNamed() throws IOException {
        Program program = Program.of("ledger/HotLine");
        recorder.options(PROBE);
        Child child = startUntilSampled(program, "store.id");
        assertThat(recorder.report(program, child).warnings()).isEmpty();
        Files.createFile(folder.resolve("leak"));

        eventually()
                .until(() -> recorder.report(program, child).warnings().stream()
                        .anyMatch(warning -> warning.matches("handle-leak store.id \\d+ at hot")));
    }

    @Test
    void aUseAfterCloseAndAQuietLeakAreCaughtThoughObjectsAreBeingSampled() throws IOException {
        Program program = Program.of("ledger/BusyRocks", Library.fromCentral("rocksdbjni-11.8.1-linux64"));
        recorder.options("use-after-close=throw");
        Child child = startUntilSampled(program, "rocksdb.object");
        Files.createFile(folder.resolve("go"));

        Outcome outcome = recorder.report(program, child.succeed());
        assertThat(outcome.warnings()).containsExactly("use-after-close rocksdb.object 1 at used");
        assertThat(outcome.infos()).contains("handle-leak rocksdb.snapshot 3 at leak");
    }

    /** Each database keeps a ReadOptions that nothing can close. */
    @Test
    void theBlocksBehindALiveHandleAreNotFoundLost() throws IOException {
        Files.createFile(folder.resolve("go"));
        Outcome outcome = recorder.options("use-after-close=throw")
                .run(Program.of("ledger/BusyRocks", Library.fromCentral("rocksdbjni-11.8.1-linux64")));

        assertThat(outcome.watched()).anyMatch(subject -> subject.contains("malloc"));
        assertThat(outcome.infos()).noneMatch(info -> info.startsWith("native-memory-leak"));
    }

    @Test
    void aCollectedBufferAndAHangAreFoundThoughRequestsAreBeingSampled() throws IOException {
        Program program = Program.of("ledger/BusyRank", Library.OPEN_MPI);
        Child child = startUntilSampled(program, "mpi.request");
        Files.createFile(folder.resolve("go"));

        eventually()
                .until(() -> recorder.report(program, child).text().contains("waited for iRecv with rank 0, tag 77"));
        assertThat(recorder.report(program, child).warnings()).contains("mpi-buffer-collected mpi.request 1 at post");
    }

    @Test
    void aLeakAfterFarMoreSitesThanFitStillHasItsLine() {
        Outcome outcome = recorder.options("max-memory=2m,malloc=false").run(Program.of("ledger/ManySites"));

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak zip.inflater 1 at leak", "global-ref-leak jni.global-ref 123 at references");
        assertThat(outcome.text()).doesNotContain("Dropped");
    }

    @Test
    void theLastOfManyRedeploymentsIsWatchedAndTheOthersLeaveLittle() {
        Outcome outcome = recorder.flags("-XX:+UseSerialGC").options(PROBE).run(Program.of("ledger/Redeploys"));

        assertThat(outcome.warnings()).containsExactly("handle-leak store.id 1 at leak");
        // A copy's binding takes over 64 kB for as long as it is kept.
        assertThat(Long.parseLong(outcome.child().out().strip())).isLessThan(16 << 10);
    }

    @OnEachJdk
    void aStackOverflowInSomeClosesNeitherHidesALeakNorMakesOne() {
        Outcome outcome = recorder.run(Program.of("ledger/OverflowingCloses"));

        assertThat(outcome.child().out()).contains("StackOverflowError");
        assertThat(outcome.warnings()).containsExactly("handle-leak zip.inflater 7 at leak");
    }

    /** The new name has the length of the old, so the class files need no other change. */
    @ParameterizedTest
    @CsvSource({
        "java/util/zip, Inflater, InflaterZStreamRef, InflaterZStreamNew, java.util.zip: a zip.inflater was tried",
        "java/lang, ApplicationShutdownHooks, hooks, tasks, this JDK has no java.lang.ApplicationShutdownHooks.hooks"
    })
    void aJdkWhoseInternalsHaveChangedIsNotCalledClean(
            String folderInJdk, String classes, String old, String renamed, String cause) throws IOException {
        Path patch = Files.createDirectories(folder.resolve("patch").resolve(folderInJdk));
        List<Path> files;
        try (Stream<Path> all = Files.list(Path.of(URI.create("jrt:/java.base/" + folderInJdk)))) {
            files = all.filter(file -> file.getFileName().toString().matches(classes + "[.$].*"))
                    .toList();
        }
        for (Path file : files) {
            Files.writeString(
                    patch.resolve(file.getFileName().toString().replace(old, renamed)),
                    Files.readString(file, StandardCharsets.ISO_8859_1).replace(old, renamed),
                    StandardCharsets.ISO_8859_1);
        }
        recorder.flags("--patch-module", "java.base=patch")
                .start(Program.of("libs/Zip"))
                .succeed();

        Cli report = Cli.run("report", recorder.out());

        assertThat(report.status()).isEqualTo(2);
        assertThat(report.err()).contains(cause);
    }
}
