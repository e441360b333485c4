package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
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
}
