package io.nativescope.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Fingerprints;
import io.nativescope.analysis.Rules;
import io.nativescope.analysis.Tests;
import io.nativescope.analysis.rule.Certainty;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Wording;
import io.nativescope.files.BadInput;
import io.nativescope.files.Suppressions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuppressionsTest {
    static final Finding LEAK = leak("f1", Severity.WARNING, 100);

    static Finding leak(String fingerprint, Severity severity, long count) {
        Stack stack = Stack.of(
                Stream.of("lib.Lib.open(Native Method)", "com.acme.Store.load(Store.java:12)", "Main.main(Main.java:3)")
                        .map(Frames::parse)
                        .toList());
        return leak(new Fingerprints.Match(fingerprint, fingerprint, 1), stack, severity, count, 0);
    }

    static Finding leak(Fingerprints.Match match, Stack stack, Severity severity, long count, long bytes) {
        return new Finding(
                Rules.byId("handle-leak").orElseThrow(),
                severity,
                Certainty.PROVEN,
                Optional.empty(),
                "lib.thing",
                "",
                count,
                false,
                match.name(),
                match,
                "leak",
                new Wording(total -> "leak"),
                "",
                stack,
                stack,
                Optional.empty(),
                List.of(),
                List.of(),
                bytes,
                bytes,
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                Tests.none());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "handle-leak | true",
                "*-leak lib.* | true",
                "* * com.acme.* | true",
                "* * Store.load | true",
                "* * com.acme.Store | true",
                "* * at com.acme.Store.load(Store.java:12) | true",
                "* * lib.Lib.open(Native Method) # theirs | true",
                "* * Main.mai? | true",
                "* * Store.java:12 | true",
                "* * Store.load() | true",
                "pin-leak | false",
                "* lib | false",
                "* * Store.loa | false",
                "* * tore.load | false",
                "* * Store.load(Store.java:13) | false"
            })
    void matchesWholeNames(String line, boolean matches) throws BadInput {
        Suppressions suppressions = Suppressions.parse("s", line);

        assertThat(suppressions.match(LEAK).isPresent()).isEqualTo(matches);
        assertThat(suppressions.unusedBy(List.of(LEAK)).isEmpty()).isEqualTo(matches);
    }

    @Test
    void aMistakeNamesItsFileAndLine() {
        assertThatThrownBy(() -> Suppressions.parse("s", "# ours\n\nhandle-leek"))
                .hasMessageStartingWith("s:3: there is no rule 'handle-leek'");
        assertThatThrownBy(() -> Suppressions.parse("s", "* * Main it is theirs"))
                .hasMessageStartingWith("s:1: ");
    }

    @Test
    void howAFileIsTypedAndSavedChangesNothing(@TempDir Path folder) throws Exception {
        Random random = new Random(7);
        for (int trial = 0; trial < 200; trial++) {
            String end = pick(random, "\n", "\r\n", "\r");
            String text = pick(random, "", end, "# café" + end)
                    + Stream.of("handle-leak", "lib.thing", "Store.load", "# why")
                            .map(word -> pick(random, " ", "\t", "   ", "\u00A0")
                                    + (random.nextBoolean() ? word : word.toUpperCase(Locale.ROOT)))
                            .collect(Collectors.joining())
                    + pick(random, "", end, ' ' + end + end);
            String charset = pick(random, "UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252");
            boolean mark = charset.startsWith("UTF-16") || charset.equals("UTF-8") && random.nextBoolean();
            Path file = Files.write(
                    folder.resolve("s"),
                    ((mark ? "\uFEFF" : "") + (charset.startsWith("UTF") ? text : text.replace('\u00A0', ' ')))
                            .getBytes(charset));

            assertThat(Suppressions.read(List.of(file))
                            .match(LEAK)
                            .orElseThrow()
                            .reason())
                    .as(charset + text)
                    .isEqualToIgnoringCase("why");
        }
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
