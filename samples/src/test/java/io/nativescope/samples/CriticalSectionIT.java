package io.nativescope.samples;

import static io.nativescope.samples.Library.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CriticalSectionIT extends EndToEnd {
    /** A section that is never released lets no collection run. */
    static final String ROOM_WITHOUT_A_COLLECTION = "-Xmn300m";

    private static final Program FAULTY = Program.of("jni/Faulty");
    private static final Program WRITE = Program.of("hdf5/StallingWrite", HDF5_1_10);
    private static final String LONG = "long-critical-section jni.critical 1 at long";

    static Stream<Arguments> collectors() {
        return Jdk.installed().stream()
                .flatMap(jdk -> Stream.of("G1", "Parallel", "Serial", "Z", "Shenandoah")
                        .map(collector -> Arguments.of(jdk, collector)));
    }

    @ParameterizedTest
    @MethodSource("collectors")
    void isAWarningOnlyUnderACollectorThatHasToWait(Jdk jdk, String collector) {
        boolean pinsRegions = collector.equals("Shenandoah") || collector.equals("G1") && jdk.feature() >= 22;
        recorder.on(jdk).flags("-Xmx128m", "-XX:+Use" + collector + "GC").options("mode=production,settings=none");
        Outcome outcome = recorder.run(FAULTY, "sections");

        assertThat(pinsRegions ? outcome.infos() : outcome.warnings()).contains(LONG);
        assertThat(outcome.infos()).contains("long-critical-section jni.critical 1 at brief");
    }

    @OnEachJdk
    void tellsWhatWasHeldByWhomAndCountsTheShortOnesToo() {
        Outcome outcome = recorder.flags("-XX:+UseSerialGC").run(FAULTY, "sections");

        assertThat(outcome.text())
                .contains(
                        "double[1000] held by Java_Faulty_hold in libFaulty.so", "Serial has to wait", "direct buffer");
        assertThat(Outcome.objects(outcome.recording(), "criticalSections"))
                .anyMatch(row -> row.get("symbol").getAsString().equals("Java_Faulty_hold")
                        && row.get("count").getAsInt() == 1002);
        assertThat(outcome.events("nativescope.ArrayPin"))
                .filteredOn(pin -> pin.getString("array").equals("double[1000]"))
                .singleElement()
                .satisfies(pin -> assertThat(pin.getDuration().toMillis())
                        .isCloseTo(
                                outcome.finding()
                                        .getAsJsonObject("details")
                                        .get("longestMillis")
                                        .getAsLong(),
                                withinPercentage(5)));
    }

    @OnEachJdk
    void aCompressedWriteStallsAnotherThread() {
        Outcome outcome = recorder.flags("-XX:+UseSerialGC", "-Xmx200m").run(WRITE);

        assertThat(outcome.warnings()).containsExactly("long-critical-section jni.critical 1 at stall");
        assertThat(outcome.text()).contains("long[1500000]", "libhdf5_java.so", "isCriticalPinning");
        // JDK 25 no longer records the wait.
        assertThat(outcome.text().contains("a collection waited"))
                .isEqualTo(recorder.jdk().feature() < 25);
    }

    @Test
    void aRecordingThatOthersStartGetsTheSectionsToo() throws IOException {
        recorder.flags("-XX:StartFlightRecording:filename=own.jfr")
                .options("record=false")
                .start(FAULTY, "sections")
                .succeed();

        assertThat(RecordingFile.readAllEvents(folder.resolve("own.jfr")))
                .filteredOn(event -> event.getEventType().getName().equals("nativescope.ArrayPin"))
                .anyMatch(pin -> pin.getString("array").equals("double[1000]")
                        && pin.getDuration().toMillis() >= 190);
    }

    @Test
    void theCopyingOverloadDoesNot() {
        assertThat(recorder.flags("-XX:+UseSerialGC", "-Xmx200m")
                        .run(WRITE, "fixed")
                        .warnings())
                .isEmpty();
    }

    @OnEachJdk
    void aNativeMethodThatReturnsWithoutReleasingIsNamed() {
        recorder.flags(ROOM_WITHOUT_A_COLLECTION);
        Outcome outcome = recorder.run(FAULTY, "neverReleased");

        assertThat(outcome.warnings()).containsExactly("long-critical-section jni.critical 1 at held");
        assertThat(outcome.text()).contains("never released");
    }

    @Test
    void aReleaseOnAnotherThreadIsAMismatchAndEndsTheSection() {
        assertThat(recorder.flags("-XX:+UseShenandoahGC")
                        .run(FAULTY, "otherThread")
                        .warnings())
                .containsExactly("pin-mismatch jni.critical 1 at elsewhere");
    }

    @OnEachJdk
    void aSectionIsReportedWhileItIsStillHeld() {
        Child child = recorder.flags(ROOM_WITHOUT_A_COLLECTION)
                .options("mode=production,period=1h")
                .start(FAULTY, "heldForEver")
                .await("waited");

        eventually()
                .untilAsserted(() -> assertThat(recorder.report(FAULTY, child).warnings())
                        .containsExactly("long-critical-section jni.critical 1 at stuck"));
    }

    @OnEachJdk
    void andOnStandardErrorWhenItHasBlockedTheHeap() {
        Child child = recorder.flags("-Xmx32m", "-XX:+UseSerialGC")
                .options("mode=production")
                .start(FAULTY, "heapBlocked");

        assertThat(child.await("Thread.run").err())
                .contains("the JVM can no longer record", "Java_Faulty_hold", "heapBlocked$", "(Faulty.java:");
    }

    @Test
    void aSectionThatLeavesNoRoomForTheLastSnapshotDoesNotKeepTheProgramFromEnding() {
        Child child = recorder.flags("-XX:+UseG1GC", ROOM_WITHOUT_A_COLLECTION).start(Program.of("harm/HeldAtExit"));

        assertThat(child.finish()).isEqualTo(3);
        assertThat(child.out()).isEqualTo("ending\n");
    }
}
