package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JniIT extends EndToEnd {
    private static final Program FAULTY = Program.of("jni/Faulty");
    private static final Program CORRECT = Program.of("jni/Correct");

    @OnEachJdk
    void anOverrunIsNamedAndLeavesTheHeapIntact() {
        Outcome outcome = recorder.run(Program.of("jni/Bitmap"));

        assertThat(outcome.warnings()).containsExactly("array-overrun jni.critical 4 at overrun");
        assertThat(outcome.text()).contains("8 bytes past the end of long[1]", "libBitmap.so");
        assertThat(outcome.child().out()).contains("the heap is intact: 64");
    }

    @OnEachJdk
    void commitAloneIsALeak() {
        Outcome outcome = recorder.run(Program.of("jni/Commit"), "1237");

        assertThat(outcome.warnings()).containsExactly("pin-leak jni.array-elements 1237 at leak");
        assertThat(outcome.child().out()).contains("sum " + 6 * 1237);
    }

    @Test
    void productionModeCountsItFromASample() {
        Outcome outcome = recorder.options("mode=production").run(Program.of("jni/Commit"), "400003");

        assertThat(outcome.infos()).contains("pin-leak jni.array-elements 400003 at leak");
    }

    @Test
    void theFixesAreClean() {
        assertThat(recorder.run(Program.of("jni/Bitmap"), "fixed").warnings()).isEmpty();
        assertThat(recorder.run(Program.of("jni/Commit"), "500", "fixed").warnings())
                .isEmpty();
    }

    @OnEachJdk
    void namesEachSortOfFault() {
        Outcome outcome = recorder.run(FAULTY, "leaks", "overruns", "mismatches", "calls");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "pin-leak jni.array-elements 984 at elements",
                        "pin-leak jni.string-chars 246 at chars",
                        "pin-leak jni.array-elements 1 at libFaulty.so",
                        "global-ref-leak jni.global-ref 123 at references",
                        "global-ref-leak jni.weak-ref 123 at references",
                        "array-overrun jni.array-elements 1 at after",
                        "array-overrun jni.critical 1 at before",
                        "array-overrun jni.critical 1 at empty",
                        "pin-mismatch jni.array-elements 1 at other",
                        "pin-mismatch jni.critical 1 at moved",
                        "pin-mismatch jni.array-elements 1 at sort",
                        "jni-call-in-critical jni.critical 17 at call");
        assertThat(outcome.text())
                .contains(
                        "12 bytes past the end of int[5]", "4 bytes before the start of int[5]", "GetArrayLength was");
        assertThat(outcome.child().out()).isEqualTo("5 6\n");
    }

    @Test
    void theNewestFunctionsAreNoticedInASectionAndAnInnerCallerHasItsPlainName() {
        Outcome outcome = recorder.on(Jdk.newest()).run(Program.of("jni/Newest"));

        assertThat(outcome.child().out()).isEqualTo("5\n");
        assertThat(outcome.text()).contains("IsVirtualThread", "GetStringUTFLengthAsLong", "inner::measure(");
    }

    @OnEachJdk
    void aCorrectProgramBehavesAsItDoesAloneInBothModes() {
        String alone = recorder.startWithoutAgent(CORRECT).succeed().out();
        for (String mode : List.of("check", "production")) {
            Outcome outcome = recorder.options("mode=" + mode).run(CORRECT);

            assertThat(outcome.child().out()).isEqualTo(alone);
            assertThat(outcome.child().err()).isEqualTo("shared 1000\n");
            assertThat(outcome.warnings()).isEmpty();
            assertThat(outcome.infos()).allMatch(info -> info.startsWith("long-critical-section"));
        }
    }

    @OnEachJdk
    void andSoItDoesBesideTheJvmsOwnChecker() {
        String alone = recorder.flags("-Xcheck:jni")
                .startWithoutAgent(CORRECT)
                .succeed()
                .out();
        for (String mode : List.of("check", "production")) {
            Outcome outcome = recorder.options("mode=" + mode).run(CORRECT);

            assertThat(outcome.child().out()).isEqualTo(alone);
            assertThat(outcome.warnings()).isEmpty();
        }
    }

    @OnEachJdk
    void aFaultIsOnDiskBeforeTheCrashThatFollowsIt() {
        Child child = recorder.start(FAULTY, "overruns", "segfault");

        assertThat(child.finish()).isNotZero();
        assertThat(recorder.report(FAULTY, child).warnings()).contains("array-overrun jni.critical 1 at empty");
    }

    @Test
    void anotherAgentsReferencesAreItsOwnAffair() {
        Program profiled = Program.of("jni/Profiled");
        Outcome outcome = recorder.flags("-agentpath:" + profiled.classes().resolve("libProfiled.so"))
                .run(profiled);

        assertThat(outcome.child().out()).contains("kept 150");
        assertThat(outcome.faults()).isEmpty();
    }

    @Test
    void aLibraryInsideAJlinkImageIsNotTakenForTheJdks() throws IOException {
        Program commit = Program.of("jni/Commit");
        Path image = folder.resolve("image");
        recorder.start(List.of(
                        Jdk.CURRENT.tool("jlink"), "--add-modules", "java.instrument,jdk.jfr", "--output", "image"))
                .succeed();
        // The JVM looks for a library among its own first.
        Files.copy(commit.classes().resolve("libCommit.so"), image.resolve("lib/libCommit.so"));

        assertThat(recorder.on(new Jdk(image, Jdk.CURRENT.feature()))
                        .run(commit, "17")
                        .warnings())
                .containsExactly("pin-leak jni.array-elements 17 at leak");
    }

    @Test
    void guardsCanBeSwitchedOff() {
        Outcome outcome = recorder.options("guards=false").run(FAULTY, "slackOverrun", "calls");

        assertThat(outcome.warnings()).containsExactly("jni-call-in-critical jni.critical 17 at call");
        assertThat(recorder.run(CORRECT).warnings()).isEmpty();
    }

    @Test
    void findsThePublishedBugInLz4AndNotItsFix() {
        assertThat(recorder.run(Program.of("jni/Lz4", fromCentral("lz4-1.2.0"))).warnings())
                .containsExactly("pin-mismatch jni.critical 29 at net.jpountz.lz4.LZ4JNICompressor");
        assertThat(recorder.run(Program.of("jni/Lz4", fromCentral("lz4-1.3.0"))).warnings())
                .isEmpty();
    }

    @Test
    void withoutTheCLibraryTheJavaSideGoesOnAndTheReportSaysSo() {
        Outcome outcome =
                recorder.options("native-dir=/proc,mode=production").run(Program.of("hdf5/AppendLeak", HDF5_1_10), "9");

        assertThat(outcome.child().err().lines())
                .singleElement()
                .asString()
                .contains("JNI pinning is not watched", "native-dir");
        assertThat(outcome.watched()).contains("JNI pinning not-watched");
        assertThat(outcome.text()).contains("Not watched: JNI pinning");
        assertThat(outcome.infos()).containsExactly("handle-leak hdf5.dataspace 9 at leak");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "holds.c guard.c callers.c threads.c os/posix.c ../../test/c/tables_test.c",
                "memory/blocks.c memory/mappings.c memory/pool.c os/posix.c ../../test/c/blocks_test.c"
            })
    void theCTablesAreSoundUnderSanitizers(String files) {
        assertSound(files, "address,undefined");
        assertSound(files, "thread");
    }

    @Test
    void theWalkOfNativeStacksAgreesWithGccsAndSurvivesDamagedTables() {
        assertSound(
                "memory/cfi.c memory/unwind.c memory/libraries.c memory/pool.c os/loaded.c os/x86_64.c ../../test/c/unwind_test.c",
                "address,undefined");
    }

    /** ThreadSanitizer goes by what the C standard promises, so it also finds the races that only arm64 would show. */
    private void assertSound(String files, String sanitizers) {
        Path c = Path.of("recorder-agent/src/main/c").toAbsolutePath();
        Path include = Jdk.CURRENT.home().resolve("include");
        List<String> gcc = new ArrayList<>(
                List.of(("gcc -std=gnu11 -g -O1 -Wall -Wextra -Werror -pthread -fno-sanitize-recover=all -fsanitize="
                                + sanitizers)
                        .split(" ")));
        Stream.of(c, include, include.resolve("linux")).forEach(folder -> gcc.add("-I" + folder));
        Stream.of(files.split(" ")).forEach(file -> gcc.add(c.resolve(file).toString()));
        recorder.start(gcc).succeed();

        assertThat(recorder.start(List.of("setarch", "--addr-no-randomize", "./a.out"))
                        .succeed()
                        .out())
                .contains("the tables are sound");
    }
}
