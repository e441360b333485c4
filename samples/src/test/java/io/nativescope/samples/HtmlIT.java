package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.files.BadInput;
import io.nativescope.files.Sources;
import io.nativescope.files.Suppressions;
import io.nativescope.format.Format;
import io.nativescope.gate.Baseline;
import io.nativescope.gate.Gate;
import io.nativescope.gate.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the HTML report in a browser. */
class HtmlIT extends EndToEnd {
    /** Opens the report in a frame, searches and zooms its graph of handles, and writes down what it sees. */
    private static final String VISITOR = """
            <pre></pre><iframe src="report.html" width="1000" height="800"></iframe>
            <script>
            document.querySelector('iframe').onload = event => {
              const page = event.target.contentDocument;
              const note = (name, value) => document.querySelector('pre').append(`\\n${name}: ${value}\\n`);
              const all = selector => [...page.querySelectorAll(selector)];
              note('first', page.querySelector('article, section, figure').tagName);
              note('cards', all('article').length);
              note('different headings', new Set(all('article .place').map(place => place.textContent)).size);
              note('empty charts', all('svg').filter(chart => !chart.querySelector('polyline, polygon, rect')).length);
              const graph = all('.flames').find(figure => figure.dataset.unit !== 'bytes');
              const search = graph.querySelector('input');
              search.value = 'CALLER2:';
              search.dispatchEvent(new Event('input'));
              note('found', graph.querySelector('output').textContent);
              graph.querySelector('.match').click();
              note('zoomed', graph.querySelector('.match').style.width);
              note('callers', [...graph.querySelectorAll('button')].filter(frame => frame.title.includes('.caller')).length);
            };
            </script>
            """;

    /** What an operator does with a finding, in a frame as wide as a phone. */
    private static final String OPERATOR = """
            <pre></pre><iframe src="report.html" width="375" height="700"></iframe>
            <script>
            document.querySelector('iframe').onload = event => {
              const page = event.target.contentDocument;
              const note = (name, value) => document.querySelector('pre').append(`\\n${name}: ${value}\\n`);
              const all = selector => [...page.querySelectorAll(selector)];
              const graph = page.querySelector('.flames');
              const input = graph.querySelector('input');
              const found = () => graph.querySelector('output').textContent;
              const search = text => (input.value = text, input.dispatchEvent(new Event('input')), found());
              const press = (target, key) => target.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
              const card = all('article').find(each => each.textContent.includes('Store.compact'));
              note('rows', all('.jvms tbody tr').map(row => page.querySelector(row.querySelector('a').hash).querySelectorAll('polygon').length > 2));
              note('graph', graph.querySelector('h2').textContent);
              note('link', page.getElementById(card.querySelector('nav a').hash.slice(1)) === card);
              note('copy', card.querySelector('.as-text').textContent.includes('\\n  at app.Store.compact(Store.java:17)\\n'));
              note('ticks', all('.across')[0].textContent);
              note('limit', page.querySelector('.limit').textContent);
              note('peak', page.querySelector('section polyline') !== null);
              note('least text', Math.min(...all('.plot span').map(label => label.getBoundingClientRect().height).filter(height => height > 0)) >= 12);
              note('fits', page.documentElement.scrollWidth <= 375);
              const patterns = [...page.querySelector('section').querySelectorAll('.pattern')].map(part => getComputedStyle(part).backgroundImage);
              note('patterns differ', new Set(patterns).size === patterns.length);
              note('labels', [...graph.querySelectorAll('.frames button')].some(frame => frame.textContent === 'Store.compact:17'));
              note('pasted', ['  at app.Store.compact(Store.java:17)', card.querySelector('.place').textContent, 'libstore.so',
                  'in grow (libstore.so) at store.c:9', '(', 'Store.java:1'].map(search).join(' | '));
              card.querySelector('.show').click();
              press(input, 'Enter');
              note('shown', found());
              note('tiny', search('Cache.java:5') + ' ' + (graph.querySelector('.match').getBoundingClientRect().width >= 8));
              press(input, 'Enter');
              note('tab stops', [...graph.querySelectorAll('.frames button')].filter(frame => frame.tabIndex === 0).map(frame => frame.textContent));
              press(graph.querySelector('.frames'), 'ArrowDown');
              note('below', page.activeElement.textContent);
            };
            </script>
            """;

    /** Records a program in which this many methods each leak on a line of their own. */
    private Path record(int callers) throws IOException {
        Path source = Files.writeString(folder.resolve("Callers.java"), """
                public class Callers {
                static final java.util.List<Object> KEPT = new java.util.ArrayList<>();
                static void keep(Object handle) { KEPT.add(handle); }
                %s
                public static void main(String[] args) {
                %s
                }}
                """.formatted(
                        lines(callers, "static void caller%d() { keep(new java.util.zip.Inflater()); }"),
                        lines(callers, "caller%d();")));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
                .isZero();
        recorder.start(List.of(
                        Jdk.CURRENT.tool("java"),
                        "-javaagent:" + Child.AGENT + "=mode=check,malloc=false,max-memory=64m,out=out",
                        "-cp",
                        ".",
                        "Callers"))
                .succeed();
        return folder.resolve("out");
    }

    private static String lines(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining("\n"));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 3000})
    void findingsLeadAndDifferAndTheGraphCanBeSearchedAndZoomed(int callers) throws IOException {
        assertThat(Cli.run("report", record(callers), "--output", folder.resolve("report.html"))
                        .status())
                .isEqualTo(1);

        String seen = Chromium.run(
                recorder,
                Files.writeString(folder.resolve("visitor.html"), VISITOR),
                "--allow-file-access-from-files",
                "--dump-dom");

        assertThat(seen.lines())
                .contains(
                        "first: ARTICLE",
                        "cards: " + callers,
                        "different headings: " + callers,
                        "empty charts: 0",
                        "found: 1, " + (callers == 3 ? "33.3" : "0.0") + "% match",
                        "zoomed: 100%",
                        "callers: 1");
    }

    /** Six hours of a service that leaks a block every ten seconds, under a limit, beside one that holds a single block. */
    private static Analysis sixHours() {
        Analysis analysis = new Analysis();
        long start = LocalDateTime.parse("2027-03-05T08:20")
                .atZone(ZoneId.systemDefault())
                .toInstant()
                .toEpochMilli();
        for (long jvm : new long[] {1, 2}) {
            try (Source source = analysis.source()) {
                long[] time = {start};
                BiConsumer<String, Map<String, Object>> add = (type, fields) -> {
                    Map<String, Object> all = new HashMap<>(fields);
                    all.put("jvm", jvm);
                    source.accept(new PlainEvent("nativescope." + type, time[0], all));
                };
                String line = jvm == 1 ? "app.Store.compact(Store.java:17)" : "app.Cache.fill(Cache.java:5)";
                add.accept("Jvm", Map.of("pid", jvm, "rank", -1, "mode", "production", "service", "store" + jvm));
                add.accept(
                        "Site", Map.of("siteId", 1, "site", line, "stack", "app.Native.call(Native Method)\n" + line));
                add.accept(
                        "NativeStack",
                        Map.of("stackId", 1, "frames", (jvm == 1 ? "libstore.so\tgrow" : "libcache.so\tfill") + "\t1"));
                for (int step = 1; step <= 2160; step++, time[0] += 10_000) {
                    long blocks = jvm == 1 ? step : 1;
                    long bytes = blocks << 18;
                    long resident = bytes + (200L << 20) + (step == 1000 ? 300L << 20 : 0);
                    add.accept("Snapshot", Map.of("snapshot", step));
                    add.accept(
                            "BlockSnapshot",
                            Map.of(
                                    "census",
                                    step,
                                    "siteId",
                                    1,
                                    "kind",
                                    "malloc",
                                    "library",
                                    jvm == 1 ? "libstore.so" : "libcache.so",
                                    "blocks",
                                    blocks,
                                    "samples",
                                    blocks,
                                    "bytes",
                                    bytes,
                                    "footprint",
                                    bytes,
                                    "nativeStacks",
                                    "1:" + bytes + ':' + blocks));
                    add.accept(
                            "Memory",
                            Map.of(
                                    "resident",
                                    resident,
                                    "anonymous",
                                    resident,
                                    "malloc",
                                    bytes,
                                    "heapResident",
                                    100 << 20,
                                    "nonHeap",
                                    40 << 20,
                                    "containerLimit",
                                    1 << 30,
                                    "containerUsed",
                                    resident));
                }
            }
        }
        return analysis;
    }

    @Test
    void anOperatorCanReadSearchAndCopyHoursOfTwoJvmsOnAPhone() throws IOException, BadInput {
        Analysis analysis = sixHours();
        Verdict verdict = new Gate(Baseline.NONE, Suppressions.read(List.of()), Gate.FailOn.WARNING)
                .judge(analysis.report(Thresholds.DEFAULT), List.of(), List.of());
        try (PrintWriter out = new PrintWriter(folder.resolve("report.html").toFile(), StandardCharsets.UTF_8)) {
            Format.HTML.write(verdict, analysis, new Sources(List.of()), out, false, true);
        }

        String seen = Chromium.run(
                recorder,
                Files.writeString(folder.resolve("visitor.html"), OPERATOR),
                "--allow-file-access-from-files",
                "--dump-dom");

        String leak = "540 MB, 100.0% match";
        assertThat(seen.lines())
                .contains(
                        "rows: true,true",
                        "graph: Live native memory, summed over 2 JVMs",
                        "link: true",
                        "copy: true",
                        "ticks: 09:0010:0011:0012:0013:0014:00",
                        "limit: The container's limit, 1.0 GB",
                        "peak: true",
                        "least text: true",
                        "fits: true",
                        "patterns differ: true",
                        "labels: true",
                        "pasted: " + String.join(" | ", leak, leak, leak, leak, leak, "No frame in this graph matches"),
                        "shown: " + leak,
                        "tiny: 256 kB, 0.0% match true",
                        "tab stops: Cache.fill:5",
                        "below: Native.call");
    }

    @Test
    void aFindingThatCountsTheMemoryOfOtherLinesSaysWhyTheGraphHasLess() {
        Outcome outcome = recorder.run(Program.of("jvm/UsedElsewhere"));

        // zlib takes 7 kB for a stream, and a window of 32 kB when it is used.
        assertThat(outcome.warnings()).containsExactly("handle-leak zip.inflater 200 at opened");
        assertThat(Cli.run("report", "--format", "html", outcome.recordings()).out())
                .contains(
                        "other lines allocated 6.3 MB of that memory, most of all UsedElsewhere.main(UsedElsewhere.java:"
                                + outcome.lineMarked("used"),
                        "The graph of native memory has 1.4 MB at this line, and not 7.6 MB, as the rest is under the other lines");
    }
}
