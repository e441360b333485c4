package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Memory that does not come from the process's malloc, or that waits for the collector, and what a short run leaves. */
class AllocatorsIT extends EndToEnd {
    private static final Library LWJGL = Library.fromCentral(Stream.of("lwjgl", "lwjgl-jemalloc", "lwjgl-stb")
            .flatMap(name -> Stream.of(name + "-3.3.3", name + "-3.3.3-natives-linux"))
            .toArray(String[]::new));

    static Library javet(String release) {
        return Library.fromCentral("javet-" + release, "javet-v8-linux-x86_64-" + release);
    }

    @OnEachJdk
    void aBundledJemallocsBlocksHaveTheirOwnLines() {
        Program program = Program.of("resources/Textures", LWJGL);
        Outcome outcome = recorder.run(program, "leak");

        assertThat(outcome.child().out()).contains("JEmallocAllocator");
        assertThat(outcome.warnings()).containsExactly("native-memory-leak malloc 211 at texture");
        assertThat(recorder.run(program, "free").warnings()).isEmpty();
    }

    @Test
    void aRuntimesOwnHeapIsChargedToItsLibraryAndItsLineIsUncertain() {
        Program program = Program.of("resources/Engine", javet("4.1.1"));
        Outcome outcome = awaitWarning(
                program, recorder.options("mode=production,period=1s").start(program, "grow"));

        assertThat(outcome.warnings()).singleElement().asString().startsWith("native-memory-leak mmap");
        assertThat(outcome.finding().get("summary").getAsString())
                .matches("The allocator in libjavet\\S+ keeps growing, and the line is uncertain");
    }

    @Test
    void javetsRuntimesAndValuesAreHandles() {
        Program program = Program.of("resources/Engine", javet("4.1.1"));

        assertThat(recorder.run(program, "leak").warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak javet.runtime 1 at runtime", "handle-leak javet.value 23 at value");
        assertThat(recorder.run(program, "close").warnings()).isEmpty();
    }

    @Test
    void openCvsPixelsAreAWarningOnceMuchIsLeftToTheFinalizer() {
        Program program = Program.of("resources/Frames", Library.fromCentral("opencv-4.5.1-2"));
        Outcome outcome = recorder.run(program, "drop", "211");

        assertThat(outcome.warnings()).singleElement().asString().matches("native-memory-leak malloc 21[01] at filled");
        assertThat(outcome.text()).contains("were left to the collector");
        assertThat(outcome.total("opencv.mat", "opened")).isEqualTo(212);
        assertThat(recorder.run(program, "release", "211").warnings()).isEmpty();
        assertThat(recorder.run(program, "drop", "41").warnings()).isEmpty();
    }

    @OnEachJdk
    void whatOnlyACleanerCanFreeIsNeverLate() {
        Program program = Program.of("resources/Cleaned");

        assertThat(recorder.run(program, "drop").warnings()).containsExactly("native-memory-leak malloc 41 at image");
        assertThat(recorder.run(program, "close").warnings()).isEmpty();
    }

    @OnEachJdk
    void hundredsOfThreadsAndMappingsFromOneLineAreAWarningAtOnce() {
        Program program = Program.of("resources/LeftAtTheEnd");

        assertThat(recorder.run(program, "211").warnings())
                .containsExactlyInAnyOrder(
                        "thread-leak jvm.thread 211 at thread",
                        "native-memory-leak mmap 211 at anonymous",
                        "native-memory-leak mmap 211 at shared",
                        "handle-leak nio.mapping 211 at buffer");
        assertThat(recorder.run(program, "41", "and a large pool").warnings()).isEmpty();
    }
}
