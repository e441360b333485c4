package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jmc.flightrecorder.rules.IResult;
import org.openjdk.jmc.flightrecorder.rules.ResultToolkit;

class Hdf5IT extends EndToEnd {
    private static final Program IDS = Program.of("hdf5/Ids", HDF5_1_10);

    static Stream<Library> bindings() {
        return Stream.of(HDF5_1_10, HDF5_1_14);
    }

    @OnEachJdk
    void namesTheLineThatLeaksDataspaces() {
        Outcome outcome = recorder.run(Program.of("hdf5/AppendLeak", HDF5_1_14), "1237");

        assertThat(outcome.warnings()).containsExactly("handle-leak hdf5.dataspace 1237 at leak");
        assertThat(outcome.watched()).contains("HDF5 watched");
        assertThat(outcome.finding().get("stack").toString())
                .contains("H5Dget_space")
                .doesNotContain("nativescope");
    }

    @OnEachJdk
    void theFixIsClean() {
        assertThat(recorder.run(Program.of("hdf5/AppendFixed", HDF5_1_10), "500")
                        .faults())
                .isEmpty();
    }

    @Test
    void productionModeEstimatesTheSiteAndOnlyInformsAtExit() {
        Outcome outcome = recorder.options("mode=production").run(Program.of("hdf5/AppendLeak", HDF5_1_10), "60013");

        assertThat(outcome.infos()).contains("handle-leak hdf5.dataspace 60013 at leak");
        assertThat(outcome.finding().get("estimated").getAsBoolean()).isTrue();
    }

    @OnEachJdk
    void blamesTheUsersLineForAJhdf5Reader() {
        Outcome outcome = recorder.run(Program.of("hdf5/ReaderLeftOpen", JHDF5));

        assertThat(outcome.warnings())
                .contains("handle-leak hdf5.file 7 at leak")
                .allMatch(w -> w.endsWith(" at leak"));
        assertThat(outcome.text()).contains("samples.h5");
    }

    @Test
    void closedJhdf5ReadersAreClean() {
        assertThat(recorder.run(Program.of("hdf5/ReaderLeftOpen", JHDF5), "fixed")
                        .faults())
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void followsBareNativesSharedIdsAndIdsInArrays(Library hdf5) {
        assertThat(recorder.run(Program.of("hdf5/Ids", hdf5), "bareOpeners").warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak hdf5.plist 31 at plist",
                        "handle-leak hdf5.file 1 at file",
                        "handle-leak hdf5.group 1 at object",
                        "handle-leak hdf5.plist 1 at member");
    }

    @Test
    void followsTheOldBinding() {
        assertThat(recorder.run(Program.of("hdf5/OldIds", HDF5_1_8)).warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak hdf5.dataspace 13 at space", "handle-leak hdf5.group 13 at object");
    }

    @OnEachJdk
    void namesDoubleAndWrongCloses() {
        Outcome outcome = recorder.run(IDS, "misuse");

        assertThat(outcome.warnings())
                .containsExactlyInAnyOrder(
                        "handle-misuse hdf5.dataspace 3 at wrong", "handle-misuse hdf5.dataspace 3 at twice");
        assertThat(outcome.child().out().lines()).containsExactly("refused", "refused", "refused");
    }

    @OnEachJdk
    void failuresAndIndirectClosesAreNoFindings() {
        assertThat(recorder.run(
                                IDS,
                                "harmlessFailures",
                                "endedByOthers",
                                "twoFailedClosesThatTookEffect",
                                "closedInHook")
                        .faults())
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void onlyAFileThatClosesStronglyHasEveryOpenObjectAskedAbout(Library hdf5) throws IOException {
        Files.writeString(folder.resolve("questions.probe"), """
                library Questions
                kind asked.id id
                class hdf.hdf5lib.H5
                open  asked.id H5Iis_valid handle=arg0
                pass  asked.id H5Iis_valid
                """);

        Outcome outcome = recorder.options("probe=questions.probe")
                .run(Program.of("hdf5/Ids", hdf5), "weakFilesBesideAStrongOne");

        assertThat(outcome.faults()).isEmpty();
        assertThat(outcome.total("asked.id", "opened")).isEqualTo(50);
    }

    @Test
    void closingTheLibraryEndsEveryId() {
        assertThat(recorder.run(IDS, "libraryClosed").faults()).isEmpty();
    }

    @Test
    void keepsTwoCallersOfOneHelperApart() {
        assertThat(recorder.run(IDS, "twoCallers").warnings())
                .containsExactly("handle-leak hdf5.dataspace 11 at helper");
    }

    @OnEachJdk
    void worksUnderALoaderThatHidesTheAgent() {
        assertThat(recorder.run(Program.of("hdf5/Isolated", HDF5_1_10)).warnings())
                .containsExactly("handle-leak hdf5.dataspace 1 at leak");
    }

    @Test
    void recordedTextStaysText() {
        Outcome outcome = recorder.run(IDS, "oddName");
        IResult leak = JmcRules.evaluate(JmcRules.load(outcome.files())).get("nativescope.handle-leak");

        assertThat(outcome.text()).contains("red\\u001b[31m <b>.h5").doesNotContain("\033");
        assertThat(ResultToolkit.populateMessage(leak, leak.getSummary(), false))
                .contains("1 HDF5 file was never closed", "Ids.oddName(Ids.java:");
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void theLedgerAgreesWithHdf5OnRandomCalls(Library hdf5) {
        Child child = recorder.options("settings=none").start(Program.of("hdf5/RandomIds", hdf5), "20261225");

        assertThat(child.succeed().out().lines().filter(line -> line.startsWith("agreed on {hdf5.")))
                .hasSize(12);
    }

    @Test
    void theForeignBindingsFunctionsAreWatchedToo() {
        Outcome outcome = recorder.on(Jdk.newest()).run(Program.of("jdk25/ForeignHdf5"));

        assertThat(outcome.warnings()).containsExactly("handle-leak hdf5.dataspace 23 at leak");
        assertThat(outcome.total("hdf5.group", "closed")).isEqualTo(23);
    }
}
