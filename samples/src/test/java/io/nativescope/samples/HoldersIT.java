package io.nativescope.samples;

import static io.nativescope.samples.Library.fromCentral;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Who used a leaked thing last, and what still refers to it. */
class HoldersIT extends EndToEnd {
    private static final Program HELD = Program.of("holders/Held");
    private static final Library NETTY = BindingsIT.jars("netty-common netty-buffer netty-transport netty-resolver");
    private static final String IN_A_MAP = "Held$Sessions.ACTIVE HashMap.table Held$Base.codec";

    static Stream<Library> netties() {
        return Stream.of(NETTY, BindingsIT.netty41("common", "buffer", "transport", "resolver"));
    }

    private static String heldBy(JsonObject finding) {
        return finding.getAsJsonArray("heldBy").asList().stream()
                .map(JsonElement::getAsString)
                .collect(Collectors.joining(" "));
    }

    private static Map<String, String> holders(Outcome outcome) {
        return outcome.faults().stream()
                .collect(Collectors.toMap(outcome::leadingMark, HoldersIT::heldBy, (one, other) -> one));
    }

    private static Map<String, Long> countsByLine(Outcome outcome) {
        return outcome.faults().stream()
                .collect(Collectors.toMap(
                        outcome::leadingMark, found -> found.get("count").getAsLong(), Long::sum));
    }

    @ParameterizedTest
    @MethodSource("netties")
    void theHandlerThatLostAnEventLoopsBufferLeadsInEveryFormat(Library netty) throws IOException {
        Outcome outcome = recorder.run(Program.of("holders/Handlers", netty));

        assertThat(countsByLine(outcome))
                .containsOnly(
                        entry("read", 11L),
                        entry("kept", 13L),
                        entry("on another thread", 17L),
                        entry("retained", 19L),
                        entry("swallowed", 23L));
        assertThat(holders(outcome)).contains(entry("kept", "Handlers.KEPT ArrayList.elementData"), entry("read", ""));
        assertThat(outcome.text()).doesNotContain("makers");
        for (String format : List.of("text", "markdown", "html", "junit", "sarif")) {
            String report =
                    Cli.run("report", "--format", format, outcome.recordings()).out();
            assertThat(report).as(format).contains("last used", "Handlers.KEPT");
            assertThat(report.substring(0, report.indexOf("io.netty")))
                    .as(format)
                    .contains("Handlers");
        }
        assertThat(outcome.top("native", "native")).startsWith("23 netty.buffer at Handlers$Swallows.write");
        Path accepted = Files.writeString(folder.resolve("accepted.txt"), "handle-leak * Handlers$Reads");
        assertThat(Cli.run("report", "--suppressions", accepted, outcome.recordings())
                        .out())
                .contains("4 warnings");
    }

    @OnEachJdk
    void aLambdaThatOnlyReceivedABufferIsNamed() {
        Outcome outcome = recorder.run(
                Program.of("holders/Operators", NETTY, fromCentral("reactor-core-3.7.11", "reactive-streams-1.0.4")));

        assertThat(countsByLine(outcome)).containsOnly(entry("counted", 11L), entry("kept", 13L));
    }

    @Test
    void arrowAndDuckDbTellTheLastUseBesideTheOpen() {
        recorder.flags("--add-opens=java.base/java.nio=ALL-UNNAMED");
        Outcome arrow = recorder.run(
                Program.of(
                        "bindings/ArrowBuffers",
                        BindingsIT.jars("arrow-memory-core arrow-memory-unsafe"),
                        fromCentral("slf4j-api", "slf4j-nop")),
                "leak");
        Outcome duck = recorder.run(Program.of("bindings/DuckDb", BindingsIT.jars("duckdb_jdbc")), "leak");

        assertThat(arrow.related("handle-leak arrow.buffer 50 at retained")).containsExactly("last used at retain");
        assertThat(duck.related("handle-leak duckdb.statement 13 at statement")).containsExactly("last used at run");
    }

    @OnEachJdk
    void checkModeNamesTheFieldsAndNoValue() {
        recorder.flags("-Xcheck:jni", "-Xmn200m");
        Outcome outcome = recorder.run(HELD, "exit");

        assertThat(holders(outcome))
                .containsOnly(
                        entry("in a map", IN_A_MAP),
                        entry("in a list", "Held$Sessions.QUEUE LinkedList.first Held$Base.codec"),
                        entry("in a variable", "a variable in Held.work ArrayList.elementData"),
                        entry("weakly", ""));
        assertThat(outcome.text()).contains("nothing refers to them");
        assertThat(outcome.json().toString()).doesNotContain("alice", "hunter");
        assertThat(outcome.child().out()).isEmpty();
    }

    @Test
    void productionModeSearchesOnlyWhenAsked() {
        recorder.options("mode=production");

        assertThat(holders(recorder.run(HELD, "exit")).values()).containsOnly("");
        Outcome asked = recorder.run(HELD, "ask");
        assertThat(holders(asked)).containsEntry("in a map", IN_A_MAP);
        assertThat(asked.child().out())
                .contains("41 zip.deflater at Held.leak(Held.java:", "held by Held$Sessions.ACTIVE -> ");
        assertThat(holders(recorder.options("holders=false").run(HELD, "ask")).values())
                .containsOnly("");
    }

    @OnEachJdk
    void runningOutOfDirectMemoryNamesWhatHoldsTheBuffers() {
        Child child = recorder.options("mode=production")
                .flags("-XX:MaxDirectMemorySize=40m")
                .start(HELD, "direct");

        assertThat(child.finish()).isEqualTo(1);
        JsonObject finding = recorder.report(HELD, child).finding();
        assertThat(finding.get("rule").getAsString()).isEqualTo("out-of-memory");
        assertThat(heldBy(finding)).isEqualTo("Held$Sessions.QUEUE LinkedList.first DirectByteBuffer.att");
    }

    @Test
    void anAttachSearchesForWhatGrows() {
        Child server = recorder.startWithoutAgent(HELD, "serve").await("serving");
        Child attach = recorder.start(recorder.nativescope(
                List.of("attach", Long.toString(server.process().pid())), List.of("--duration", "9s")));

        assertThat(attach.finish()).as(attach.err()).isEqualTo(1);
        assertThat(attach.out()).contains("held by Held$Sessions.ACTIVE -> HashMap.table");
    }

    @Test
    void aFailedTestSaysWhatHoldsItsLeak() {
        Program program = Program.of("suites/Keeps", fromCentral("junit-6"), Library.JUNIT_EXTENSION);

        assertThat(recorder.startWithoutAgent(program).succeed().out())
                .contains("held by Keeps$Cache.CODECS -> ArrayList.elementData");
    }
}
