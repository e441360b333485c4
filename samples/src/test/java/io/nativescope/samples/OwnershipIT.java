package io.nativescope.samples;

import static io.nativescope.samples.BindingsIT.jars;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Whether the ledger knows what frees a handle, where that is not simply its own close. */
class OwnershipIT extends EndToEnd {
    private static final Library LMDB =
            jars("lmdbjava native jnr-ffi jnr-constants jnr-x86asm jffi jffi-native asm asm-commons");

    @BeforeEach
    void openWhatTheLibrariesNeed() {
        recorder.flags("--add-opens=java.base/java.nio=ALL-UNNAMED", "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");
    }

    static Stream<Arguments> randomPrograms() {
        return Stream.of(
                Arguments.of("RandomNetty", new Library[] {jars("netty-common netty-buffer")}),
                Arguments.of("RandomArrow", new Library[] {
                    jars("arrow-memory-core arrow-memory-unsafe"), Library.fromCentral("slf4j-api", "slf4j-nop")
                }),
                Arguments.of("RandomLmdb", new Library[] {LMDB}));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("randomPrograms")
    void theLedgerAgreesWithTheLibrarysOwnCountOnRandomCalls(String name, Library[] libraries) {
        Program program = Program.of("bindings/" + name, libraries);
        Child child = recorder.options("settings=none,malloc=false")
                .start(program, System.getProperty("seed", "20261231"))
                .succeed();

        assertThat(child.out().lines().filter(line -> line.matches("agreed on \\{.+}")))
                .hasSize(6);
        assertThat(recorder.report(program, child).misuses()).isEmpty();
    }

    @Test
    void anLmdbEnvironmentThatIsClosedUnderItsWriterIsOneFault() {
        Outcome outcome = recorder.run(Program.of("misuse/LmdbEnded", LMDB));

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-misuse lmdb.environment 1 at closed", "handle-leak lmdb.transaction 1 at reset");
        assertThat(outcome.related("handle-misuse lmdb.environment 1 at closed"))
                .containsExactly("opened by thread \"main\" at writer");
    }

    @Test
    void thatCloseCanBeRefusedAndSoCanTheCloseOfATransactionThatEndedWithItsParent() {
        Outcome outcome =
                recorder.options("use-after-close=throw").run(Program.of("misuse/LmdbEnded", LMDB), "refused");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-misuse lmdb.environment 1 at refused",
                        "use-after-close lmdb.transaction 1 at child",
                        "handle-leak lmdb.transaction 1 at reset");
    }

    @Test
    void aCloneIsNotItsOriginalAndASpyIs() {
        Outcome outcome = recorder.options("probe="
                        + Path.of("samples/src/test/programs/misuse/copied.probe")
                                .toAbsolutePath())
                .run(Program.of("misuse/Copied", HarmlessIT.MOCKED));

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder("handle-leak grids.grid 1 at leak", "use-after-close grids.grid 1 at used");
    }
}
