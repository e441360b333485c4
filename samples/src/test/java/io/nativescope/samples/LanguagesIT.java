package io.nativescope.samples;

import static io.nativescope.samples.Library.fromCentral;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The application's own line under a launcher, beside a language's runtime, and in stacks that JFR takes. */
class LanguagesIT extends EndToEnd {
    private static final String CLOJURE =
            fromCentral("clojure-1.12.0", "spec.alpha-0.5.238", "core.specs.alpha-0.4.74").installedJars().stream()
                    .map(Path::toString)
                    .collect(Collectors.joining(":"));
    private static final String SOURCE = """
            (ns my-shop.core (:require [clojure.java.io :as io]))
            (defn -main []
              (dotimes [_ 7]
                (clojure.lang.Reflector/invokeConstructor java.util.zip.Deflater (object-array 0))))
            """;

    private String run(String... command) {
        Child child = recorder.start(recorder.nativescope(
                List.of("run", "--out", "out", "--", Jdk.CURRENT.tool("java"), "-XX:TieredStopAtLevel=1"),
                List.of(command)));
        assertThat(child.finish()).as(child.err()).isEqualTo(1);
        return child.out().replaceAll("\\s+", " ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"src", "shop.jar"})
    void underClojuresLauncherTheNamespaceLeads(String place) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("src/my_shop")).resolve("core.clj"), SOURCE);
        recorder.start(List.of(Jdk.CURRENT.tool("jar"), "cf", "shop.jar", "-C", "src", "."))
                .succeed();

        String report = run("-cp", CLOJURE + ':' + place, "clojure.main", "-m", "my-shop.core");

        assertThat(report).contains("7 Deflaters were never closed").doesNotContain("makers");
        assertThat(report.substring(report.indexOf(" at ", report.indexOf("at exit"))))
                .startsWith(" at my_shop.core$_main.invokeStatic(core.clj:4)");
        assertThat(Cli.run("top", "native", folder.resolve("out")).out())
                .containsPattern("zip.deflater at\\s+my_shop.core");
        assertThat(Cli.run("top", "native", "--own", "clojure.main", folder.resolve("out"))
                        .out())
                .containsPattern("zip.deflater at\\s+clojure.main");
    }

    @Test
    void threadsThatALibraryStartsLeadWithTheApplicationsLine() {
        Program program = Program.of("holders/Timers", BindingsIT.jars("netty-common"));
        Child child = recorder.options("mode=production,period=200ms").start(program);

        eventually().untilAsserted(() -> {
            String report =
                    Cli.run("report", "--memory-time", "2s", recorder.out()).out();
            assertThat(report)
                    .as(child.err())
                    .containsPattern("(?s)thread-leak.*?\\n  at Timers.main\\(Timers.java:\\d+\\)\\n.*which calls");
        });
    }
}
