package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** Windows of time, comparisons, and reports of several JVMs. */
class IncidentIT extends EndToEnd {
    private static final Program PHASES = Program.of("jvm/Phases");

    private static JsonObject json(Object... args) {
        Cli cli = Cli.run(
                Stream.concat(Stream.of(args), Stream.of("--format", "json")).toArray());
        assertThat(cli.status()).as(cli.err()).isIn(0, 1);
        return JsonParser.parseString(cli.out()).getAsJsonObject();
    }

    /** Each as "status what change at line". */
    private static List<String> sites(JsonObject diff, String unit) {
        return Outcome.objects(diff, "sites").stream()
                .filter(site -> site.get("unit").getAsString().equals(unit)
                        && site.get("site").toString().contains("Phases.java"))
                .map(site -> site.get("status").getAsString() + ' '
                        + site.get("what").getAsString() + ' ' + site.get("change") + " at "
                        + site.getAsJsonObject("site").get("line"))
                .toList();
    }

    @Test
    void aWindowHasOnlyWhatCameInIt() throws IOException {
        Child child = recorder.options("period=200ms").start(PHASES);
        eventually()
                .until(() ->
                        Cli.run("top", "native", recorder.out()).out().matches("(?s).* 40 +40 +nio.direct-buffer.*"));
        Instant between = Instant.now();
        // A snapshot that was under way at that time must not reach into the second phase.
        eventually()
                .until(() ->
                        Cli.run("report", "--from", between, recorder.out()).status() == 0);
        child.process().getOutputStream().close();
        Outcome whole = recorder.report(PHASES, child.succeed());
        Path out = recorder.out();

        assertThat(whole.warnings())
                .containsExactlyInAnyOrder(
                        "handle-leak zip.inflater 40 at early", "handle-leak zip.deflater 25 at late");
        assertThat(new Outcome(PHASES, child, out, json("report", "--from", between, out)).warnings())
                .containsExactly("handle-leak zip.deflater 25 at late");
        assertThat(Cli.run("report", "--from", between, out).out()).contains("1 from before the window left out");
        Outcome early = new Outcome(PHASES, child, out, json("report", "--to", between, out));
        assertThat(early.recording().get("ending").getAsString()).isEqualTo("running");
        assertThat(early.total("zip.deflater", "opened")).isZero();
        assertThat(whole.top("native", "native-bytes", "--from", between.toString()))
                .startsWith((50 << 20) + " ")
                .endsWith("late buffers");
        assertThat(whole.top("native", "native-bytes", "--to", between.toString()))
                .startsWith((40 << 20) + " ")
                .endsWith("early buffers");
        assertThat(Cli.run("top", "native", "--from", between, out).out())
                .contains("gained in the window")
                .doesNotContain("zip.inflater");

        List<String> gained = List.of(
                "new nio.direct-buffer 25 at " + whole.lineMarked("late buffers"),
                "new zip.deflater 25 at " + whole.lineMarked("late"));
        assertThat(sites(json("diff", "--from", between, out), "handles")).isEqualTo(gained);
        assertThat(sites(json("diff", out + "@.." + between, out + "@-0s"), "handles"))
                .isEqualTo(gained);
        assertThat(Outcome.objects(json("diff", out + "@" + between, out), "account"))
                .anySatisfy(part -> {
                    assertThat(part.get("id").getAsString()).isEqualTo("directBuffers");
                    assertThat(part.get("change").getAsLong()).isCloseTo(50 << 20, withinPercentage(2));
                });

        Child inTokyo = recorder.start(
                recorder.nativescope(List.of("report", "--fail-on", "never", out.toString()), List.of()),
                Map.of("TZ", "Asia/Tokyo"));
        Instant since = Instant.parse(whole.finding().get("since").getAsString());
        assertThat(inTokyo.succeed().out())
                .contains("in Phases (pid " + child.process().pid() + "), since "
                        + DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")
                                .format(since.atOffset(ZoneOffset.ofHours(9)))
                        + " UTC+09:00");

        for (Cli outside : List.of(
                Cli.run("report", "--from", "+1h", out),
                Cli.run("top", "cpu", "--to", "2020-01-01", out),
                Cli.run("diff", out + "@-1d", out))) {
            assertThat(outside.status()).isEqualTo(2);
            assertThat(outside.out()).isEmpty();
            assertThat(outside.err())
                    .contains("outside the recording, which is of 20")
                    .hasLineCount(1);
        }
    }

    private Path release(String name, String source) throws IOException {
        Path file =
                Files.writeString(Files.createDirectory(folder.resolve(name)).resolve("Phases.java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, file.toString()))
                .isZero();
        Child child = recorder.start(List.of(
                Jdk.CURRENT.tool("java"),
                "-javaagent:" + Child.AGENT + "=mode=check,out=" + name,
                "-cp",
                name,
                "Phases"));
        child.process().getOutputStream().close();
        child.succeed();
        return file.getParent();
    }

    @Test
    void twoReleasesAreComparedAlthoughEveryLineHasMoved() throws IOException {
        String source = Files.readString(PHASES.source());
        Path before = release("before", source);
        Path after = release(
                "after",
                "\n".repeat(100)
                        + source.replace("KEPT.add(new Inflater());", "KEPT.add(ByteBuffer.allocateDirect(100 << 10));")
                                .replace(
                                        "KEPT.add(new Deflater());",
                                        "for (int j = 0; j < 2; j++) KEPT.add(new Deflater());"));
        List<String> lines = source.lines().toList();
        ToIntFunction<String> line = mark -> 1
                + IntStream.range(0, lines.size())
                        .filter(i -> lines.get(i).endsWith(mark))
                        .findFirst()
                        .orElseThrow();

        JsonObject diff = json("diff", before, after);
        assertThat(sites(diff, "handles"))
                .containsExactly(
                        "new nio.direct-buffer 40 at " + (100 + line.applyAsInt("early")),
                        "larger zip.deflater 25 at " + (100 + line.applyAsInt("late")),
                        "gone zip.inflater -40 at " + line.applyAsInt("early"));
        assertThat(sites(diff, "bytes"))
                .filteredOn(site -> site.contains("direct-buffer"))
                .containsExactly(
                        "new nio.direct-buffer " + 40 * (100 << 10) + " at " + (100 + line.applyAsInt("early")));
        assertThat(sites(json("diff", before, before), "handles")).isEmpty();

        Cli text = Cli.run("diff", "--output", folder.resolve("diff.html"), before, after);
        assertThat(text.status()).isZero();
        assertThat(text.out().replaceAll("\\s+", " "))
                .contains("LARGER 25 50 +25 zip.deflater at Phases.main", "was line " + line.applyAsInt("late"));
        assertThat(Chromium.run(recorder, folder.resolve("diff.html"), "--dump-dom"))
                .contains("25 before, 50 after, +25", "class=\"grown\"", "class=\"shrunk\"");
        assertThat(Cli.run("diff", before).err()).contains("two paths, or one with --from");
        assertThat(Cli.run("diff", before, folder.resolve("missing")).err()).contains("missing: no such file");
    }

    @Test
    void eachJvmHasItsRowAndItsOwnFindingsWithItsServiceAndLabelsInEveryFormat() throws IOException {
        Child store = recorder.options("service=store,label=version:2.1,label=team:<a|b>")
                .start(PHASES);
        store.process().getOutputStream().close();
        store.succeed();
        Path first = recorder.out();
        Recorder other = new Recorder(() -> first).options("service=cache");
        Child cache = other.start(Program.of("work/StartUp"), "0").succeed();
        String name = "store (pid " + store.process().pid() + ')';

        List<String> text = Cli.run("report", first).out().lines().toList();
        assertThat(text.get(0)).startsWith("2 JVMs");
        assertThat(text.get(1)).startsWith(name).contains(" MB ", " exit ", "WARNING handle-leak");
        assertThat(text)
                .anyMatch(row -> row.startsWith("cache (pid " + cache.process().pid()) && row.endsWith("none"));
        assertThat(Outcome.objects(json("report", first), "findings"))
                .filteredOn(finding -> finding.get("rule").getAsString().equals("handle-leak"))
                .isNotEmpty()
                .allSatisfy(finding -> assertThat(Outcome.objects(finding, "jvms"))
                        .singleElement()
                        .asString()
                        .contains("\"service\":\"store\"", "\"labels\":{\"team\":\"<a|b>\",\"version\":\"2.1\"}"));
        for (String format : List.of("text", "sarif", "junit", "markdown", "html")) {
            String report = Cli.run("report", "--format", format, first).out();
            assertThat(report.replace("&#x3D;", "=")).as(format).contains("in " + name, "version=2.1");
            assertThat(report.contains("<a|b>"))
                    .as(format)
                    .isEqualTo(List.of("text", "sarif").contains(format));
        }
        for (String format : List.of("text", "json", "collapsed", "html")) {
            assertThat(Cli.run("top", "native", "--format", format, first).out())
                    .as(format)
                    .contains("store", "2.1");
        }
    }
}
