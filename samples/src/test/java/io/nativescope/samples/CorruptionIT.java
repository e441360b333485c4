package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stray writes, and crashes on memory that is gone. */
class CorruptionIT extends EndToEnd {
    private final Program program = Program.of("corruption/Strays");

    private static String at(String mark) {
        return "memory-corruption malloc 1 at " + mark;
    }

    @OnEachJdk
    void aWriteBesideABlockIsBlamedOnItsOwnCall() {
        Outcome outcome = recorder.run(program, "beside");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        at("past"),
                        at("before"),
                        at("kept"),
                        at("empty"),
                        at("terminator"),
                        at("past buffer"),
                        "memory-corruption malloc 4 at others");
        assertThat(outcome.related(at("past"))).containsExactly("allocated at allocated");
        assertThat(outcome.related(at("past buffer"))).containsExactly("allocated at buffer");
        assertThat(outcome.text())
                .contains(
                        "3 bytes past a block of 100 bytes",
                        "just before a block of 48 bytes",
                        "1 byte past a direct buffer of 1001 bytes");
    }

    @OnEachJdk
    void aWriteAfterTheFreeNamesTheFreeAndTheAllocation() {
        // The JVM then puts a header of its own before Unsafe's blocks.
        recorder.flags(recorder.jdk().equals(Jdk.CURRENT) ? "-XX:NativeMemoryTracking=summary" : "-Xshare:auto");
        Outcome outcome = recorder.run(program, "afterwards");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        at("after free"),
                        at("after realloc"),
                        at("after release"),
                        at("ints"),
                        at("strings"),
                        at("after Unsafe"));
        assertThat(outcome.related(at("after free"))).containsExactly("freed at freed", "allocated at allocated first");
        assertThat(outcome.related(at("after release"))).containsExactly("released at after release");
        assertThat(outcome.text())
                .contains(
                        "at offset 41 of a block of 100 bytes",
                        "at offset 12 of an array of 40 bytes",
                        "gave free what new had made");
    }

    @Test
    void aWriteByJavaIsNotBlamedOnTheNextNativeCall() {
        Outcome outcome = recorder.run(program, "from Java");

        assertThat(outcome.warnings()).containsExactly(at("made for Java"));
        assertThat(outcome.text()).contains("This line only made the memory");
    }

    @Test
    void aCallThatOnlyWaitsWhileAnotherThreadWritesIsNotBlamed() {
        assertThat(recorder.run(program, "by others").warnings())
                .containsExactlyInAnyOrder(at("for a thread"), at("shared"));
    }

    @Test
    void aLibraryWithItsOwnDeleteMayFreeWhatTheRuntimeHasMade() {
        assertThat(recorder.run(Program.of("corruption/OwnDelete")).faults()).isEmpty();
    }

    @Test
    void aBlockThatACallIsGivenIsInspectedHoweverManyCallsCameBefore() {
        assertThat(recorder.run(program, "late").warnings()).containsExactly(at("late"));
    }

    @OnEachJdk
    void aCorrectProgramCannotTell() {
        Outcome outcome = recorder.run(program, "correct");

        assertThat(outcome.child().out().lines()).containsExactly("true", "1496.0", "true");
        assertThat(outcome.faults()).isEmpty();
    }

    @Test
    void productionModeLeavesBlocksAsTheyAre() {
        assertThat(recorder.options("mode=production").run(program, "from Java").findings())
                .isEmpty();
    }

    @Test
    void aDowncallThatWritesPastASegmentOrAfterItsClose() {
        Outcome outcome = recorder.on(Jdk.newest()).run(Program.of("jdk25/StraySegments"));

        assertThat(outcome.child().out()).contains("2.50");
        assertThat(outcome.warnings()).containsExactlyInAnyOrder(at("past"), at("past aligned"), at("after close"));
        assertThat(outcome.related(at("after close"))).first().isEqualTo("freed at closed");
        assertThat(outcome.text()).contains("1 byte past a segment of 100 bytes");
    }

    @Test
    void snappyWritesPastABufferThatIsTooShort() {
        Outcome outcome =
                recorder.run(Program.of("corruption/ShortOutput", Library.fromCentral("snappy-java-1.1.10.8")));

        assertThat(outcome.warnings()).singleElement().asString().startsWith("memory-corruption malloc 1 ");
        assertThat(outcome.leadingMark(outcome.finding())).isEqualTo("unpack");
        assertThat(outcome.text()).contains("1904 bytes past a direct buffer of 4096 bytes");
    }

    private Outcome crash(String how) {
        Child child = recorder.start(program, how);
        assertThat(child.finish()).isNotZero();
        return recorder.report(program, child);
    }

    @ParameterizedTest
    @CsvSource({
        "production, false, mapping, unmapped at unmapped",
        "production, true, block, freed at large free",
        "check, false, block, freed at large free",
        "check, true, file, unmapped at through Unsafe"
    })
    void aCrashOnMemoryThatIsGoneNamesWhoTookIt(String mode, boolean onNewest, String how, String cause) {
        recorder.options("mode=" + mode).on(onNewest ? Jdk.newest() : Jdk.CURRENT);
        Outcome outcome = crash(how);

        assertThat(outcome.related("native-crash jvm.crash 1 at on " + how)).containsExactly(cause);
        assertThat(outcome.text()).contains("at offset 5,000 of ");
    }

    @Test
    void aCrashElsewhereNamesNobodyAndHasItsOwnLine() throws IOException {
        Outcome outcome = crash("elsewhere");

        assertThat(outcome.related("native-crash jvm.crash 1 at elsewhere")).isEmpty();
        JsonObject frame = Outcome.objects(outcome.finding(), "nativeStack").get(0);
        List<String> source = Files.readAllLines(Path.of(frame.get("file").getAsString()));
        assertThat(source.get(frame.get("line").getAsInt() - 1)).endsWith("// the poke");
    }
}
