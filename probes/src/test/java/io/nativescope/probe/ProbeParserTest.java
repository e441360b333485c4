package io.nativescope.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeParserTest {
    private static final String PROBE = """
            library My Store   # a comment
            kind store.cursor cursor
            class com.example.Store
            open store.cursor openCursor \\
                 copyCursor name=arg0
            close store.cursor closeCursor handle=arg1
            """;

    @Test
    void readsRulesWithTheirLines() throws ProbeException {
        Probe probe = ProbeParser.parse("my.probe", PROBE);

        assertThat(probe.title()).isEqualTo("My Store");
        assertThat(probe.statements())
                .extracting(Probe.Statement::line, Probe.Statement::methods, Probe.Statement::handle)
                .containsExactly(
                        tuple(4, Set.of("openCursor", "copyCursor"), Value.RETURN),
                        tuple(6, Set.of("closeCursor"), new Value(new Operand.Argument(1), List.of())));
    }

    @Test
    void aProbeMayDeclareOnlyWhatIsBounded() throws ProbeException {
        assertThat(ProbeParser.parse("my.probe", "library Store\nBounded store::Cache::, com.example.Pool BY its size")
                        .bounds())
                .containsExactly(new Probe.Bound(List.of("store::Cache::", "com.example.Pool"), "its size"));
        assertThatThrownBy(() -> ProbeParser.parse("my.probe", "library Store\nbounded store::Cache::"))
                .hasMessageStartingWith("my.probe:2: expected functions, then 'by'");
    }

    @Test
    void aFileAsAnEditorSavesItReadsTheSame() throws ProbeException {
        String saved = '\uFEFF'
                + PROBE.replace("\n", " \r\n").replace("open ", "OPEN\t").replace("=arg", " = Arg");

        assertThat(ProbeParser.parse("my.probe", saved)).isEqualTo(ProbeParser.parse("my.probe", PROBE));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "close store.cursor | shut store.cursor | my.probe:6: unknown statement 'shut'",
                "close store.cursor | close store.cusor | my.probe:6: 'store.cusor' is not declared",
                "name=arg0 | name=first | my.probe:4: expected return",
                "close store.cursor | retain store.cursor | my.probe:4: no 'close' line names store.cursor",
                "handle=arg1 | fails=sometimes | my.probe:6: expected numbers",
                "handle=arg1 | at=free fails=nonzero | my.probe:6: at= is seen before the method returns",
                "handle=arg1 | if=owned | my.probe:6: only 'pass' and 'holds' take if=",
                "handle=arg1 | through=inner, | my.probe:6: expected fields between commas",
                "handle=arg1 | releases=some | my.probe:6: expected old or new",
                "handle=arg1 | references=+1 | my.probe:6: only 'touch' takes references=",
                "handle=arg1 | references=2 | my.probe:6: expected +1 or -1",
                "close store.cursor | receive | my.probe:6: 'receive' needs at=",
                "closeCursor | closeCursor(long | my.probe:6: expected a method",
                "class com.example.Store | class | my.probe:3: expected class names"
            })
    void aMistakeNamesItsFileAndLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> ProbeParser.parse("my.probe", PROBE.replace(right, wrong)))
                .hasMessageStartingWith(message);
    }

    @Test
    void damageGivesAProbeOrAMistakeAndNothingElse() {
        Random random = new Random(11);
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder(PROBE);
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                text.replace(
                        at,
                        at + random.nextInt(12),
                        "\n =,\\#*.0".substring(random.nextInt(9)).substring(0, 1));
            }
            try {
                assertThat(ProbeParser.parse("my.probe", text.toString()).statements())
                        .isNotEmpty();
            } catch (ProbeException e) {
                assertThat(e).hasMessageMatching("my.probe:\\d+: .+");
            }
        }
    }

    @Test
    void aWildcardMatchesWhatARegularExpressionWould() {
        Random random = new Random(5);
        for (int round = 0; round < 20_000; round++) {
            String pattern = word(random, "ab*");
            String name = word(random, "ab");
            assertThat(Probe.Statement.isCalled(pattern, new Target("T", 0, name, "()V")))
                    .as(pattern + " on " + name)
                    .isEqualTo(name.matches(pattern.replace("*", ".*")));
        }
    }

    private static String word(Random random, String letters) {
        return random.ints(1 + random.nextInt(6), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(Collectors.joining());
    }

    @Test
    void theIndexOfBuiltInProbesAgreesWithTheirFiles() {
        assertThat(Probes.LISTED).hasSizeGreaterThan(10).allSatisfy(listed -> {
            Probe probe = Probes.builtIn(listed.name());
            assertThat(listed).isEqualTo(new Probes.Listed(listed.name(), probe.packages(), probe.relocatable()));
        });
    }
}
