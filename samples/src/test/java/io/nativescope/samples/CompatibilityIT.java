package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each recording in {@code src/test/releases} lies beside the JSON report that the release which made it gave. */
class CompatibilityIT extends EndToEnd {
    static Stream<String> releases() {
        return Stream.of(new File("samples/src/test/releases").listFiles((folder, name) -> name.endsWith(".json")))
                .map(report -> report.getPath().replace(".json", ""));
    }

    /** A release may list them in another order. */
    private static List<JsonObject> findings(String report) {
        return Outcome.objects(JsonParser.parseString(report).getAsJsonObject(), "findings").stream()
                .sorted(Comparator.comparing(
                        finding -> finding.get("fingerprint").getAsString()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aRecordingGivesTheFindingsThatItGaveWithEveryKey(String release) throws IOException {
        List<JsonObject> then = findings(Files.readString(Path.of(release + ".json")));
        List<JsonObject> now = findings(
                Cli.run("report", "--format", "json", release + ".jfr.gz").out());

        assertThat(now).isNotEmpty().zipSatisfy(then, (today, earlier) -> {
            assertThat(today.keySet()).containsAll(earlier.keySet());
            for (String key : List.of("rule", "severity", "kind", "count", "fingerprint", "site", "stack")) {
                assertThat(today.get(key)).as(key).isEqualTo(earlier.get(key));
            }
        });
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsReportIsABaseline(String release) {
        Cli report = Cli.run("report", "--baseline", release + ".json", "--fail-on", "info", release + ".jfr.gz");

        assertThat(report.status()).as(report.out()).isZero();
        assertThat(report.out()).contains("KNOWN").doesNotContain("Fixed");
    }

    @Test
    void theAgentHidesNoClassOfALaterApiJar() throws IOException {
        try (JarFile jar = new JarFile(Child.AGENT.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .contains("java/nativescope/Api.class")
                    .noneMatch(name -> name.matches("io/nativescope/(api|ledger|terms)/.*"));
        }
    }
}
