package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassesIT extends EndToEnd {
    private final Program program = Program.of("resources/Plugins");

    @OnEachJdk
    void keptLoadersAreNamedWithTheirTypeTheirLineAndTheirHolder() {
        Outcome outcome = recorder.run(program, "keep", "211");

        assertThat(outcome.warnings()).containsExactly("class-growth jvm.class-loader 211 at loader");
        assertThat(outcome.text()).contains("Plugins$PluginLoader");
        assertThat(heldBy(outcome))
                .containsExactly("Plugins.REGISTRY", "ArrayList.elementData", "Plugins$Plugin0000.class");
    }

    @Test
    void whatOutlastsTheProgramsLastCollectionCountsThoughItsThreadHasEnded() {
        Outcome outcome = recorder.run(program, "listen", "211");

        assertThat(outcome.warnings()).containsExactly("class-growth jvm.class-loader 211 at loader");
        assertThat(heldBy(outcome)).contains("Thread.threadLocals");
    }

    @ParameterizedTest
    @CsvSource({"drop,997,-Dnothing", "drop,997,-XX:+DisableExplicitGC", "keep,41,-Dnothing", "generate,307,-Dnothing"})
    void garbageAndAFewAreNoFinding(String how, String count, String flag) {
        assertThat(recorder.flags(flag).run(program, how, count).faults()).isEmpty();
    }

    @OnEachJdk
    void classesThatPileUpInOneLoaderAreNamed() {
        assertThat(recorder.run(program, "generate", "1511").warnings())
                .containsExactly("class-growth jvm.class 1511 at generated");
    }

    @OnEachJdk
    void aFullMetaspaceIsBlamedOnTheLoadersAndTheirHolder() {
        Child child = recorder.flags("-XX:MaxMetaspaceSize=32m")
                .options("mode=production")
                .start(program, "keep", "1000000");
        assertThat(child.finish()).isOne();

        Outcome outcome = recorder.report(program, child);
        assertThat(outcome.warnings())
                .contains("out-of-memory jvm.metaspace 1 at loader")
                .anyMatch(warning -> warning.matches("class-growth jvm.class-loader \\d+ at loader"));
        assertThat(heldBy(outcome)).contains("Plugins.REGISTRY");
    }

    @ParameterizedTest
    @CsvSource({"2.4.21,1", "3.0.21,0"})
    void groovyOnceCompiledTheSameTextAnew(String release, int leaks) {
        Outcome outcome = recorder.run(Program.of("resources/Scripts", Library.fromCentral("groovy-" + release)));

        assertThat(outcome.warnings())
                .hasSize(leaks)
                .allMatch(warning -> warning.startsWith("class-growth jvm.class-loader 211"));
        assertThat(outcome.faults())
                .allMatch(finding -> outcome.leadingMark(finding).equals("compiled"));
    }

    @Test
    void upcallStubsAreALeakOnlyInAnArenaThatStays() {
        assertThat(recorder.on(Jdk.newest()).run(Program.of("jdk25/Stubs")).warnings())
                .containsExactly("class-growth ffm.upcall-stub 307 at global");
    }

    private static List<String> heldBy(Outcome outcome) {
        return outcome.finding().getAsJsonArray("heldBy").asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }
}
