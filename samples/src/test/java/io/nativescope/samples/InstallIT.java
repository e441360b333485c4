package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The archive, unpacked far from the checkout, as a team's CI would use it. */
class InstallIT extends EndToEnd {
    private Path home;
    private String nativescope;

    @BeforeEach
    void unpack() throws IOException {
        home = Files.createDirectory(folder.resolve("my tools"));
        Path archive = Path.of("cli/target/nativescope-" + System.getProperty("version") + ".tar.gz")
                .toAbsolutePath();
        recorder.start(List.of("tar", "xzf", archive.toString(), "--strip-components=1", "-C", home.toString()))
                .succeed();
        nativescope = Files.createSymbolicLink(folder.resolve("link"), home.resolve("bin/nativescope"))
                .toString();
    }

    @Test
    void hasItsPartsAVersionAndCompletion() {
        assertThat(home.resolve("lib").toFile().list())
                .contains("nativescope-agent.jar", "nativescope-jmc.jar", "nativescope.jfc");
        assertThat(recorder.start(List.of(nativescope, "--version")).succeed().out())
                .contains(System.getProperty("version"));

        String complete =
                "source <($0 completion); COMP_WORDS=(nativescope report --base); COMP_LINE=${COMP_WORDS[*]}; COMP_CWORD=2;"
                        + " _complete_nativescope; echo ${COMPREPLY[*]}";
        assertThat(recorder.start(List.of("bash", "-c", complete, nativescope))
                        .succeed()
                        .out())
                .isEqualTo("--baseline\n");
    }

    @Test
    void itsManualLinksOnlyToWhatItHolds() throws IOException {
        List<Path> targets = new ArrayList<>();
        try (Stream<Path> files = Files.walk(home)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                Pattern.compile("]\\((?!https:)([^)#]+)")
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(link -> targets.add(page.resolveSibling(link.group(1))));
            }
        }

        assertThat(targets)
                .hasSizeGreaterThan(30)
                .allSatisfy(target -> assertThat(target).exists());
    }

    @Test
    void findsTheLeakInAMavenProjectsForkedTestsAndNoneInMaven() throws IOException {
        recorder.start(List.of(
                        "cp",
                        "-r",
                        Path.of("samples/src/test/project").toAbsolutePath().toString(),
                        "a project"))
                .succeed();

        Child build = recorder.start(List.of(
                "sh",
                "-c",
                "cd 'a project' && exec \"$@\"",
                "sh",
                nativescope,
                "run",
                "--output",
                "report.json",
                "--",
                "mvn",
                "--offline",
                "--quiet",
                "-Dmaven.repo.local=" + System.getProperty("localRepository"),
                "test"));
        assertThat(build.finish()).as(build.out() + build.err()).isEqualTo(1);

        JsonObject report = JsonParser.parseString(Files.readString(folder.resolve("a project/report.json")))
                .getAsJsonObject();
        assertThat(Outcome.objects(report, "recordings"))
                .as("Maven and two forks")
                .hasSize(3);
        assertThat(Outcome.objects(report, "findings"))
                .filteredOn(finding -> finding.get("fails").getAsBoolean())
                .extracting(finding -> finding.get("kind").getAsString() + ' ' + finding.get("count"))
                .containsExactly("zip.deflater 37");
        assertThat(build.out()).contains("| Deflater deflater = new Deflater();");
    }
}
