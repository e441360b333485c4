package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Findings that name their tests, and the JUnit extension, with the real frameworks and build tools. */
class SuitesIT extends EndToEnd {
    private static final Path EXTENSION = Library.JUNIT_EXTENSION.jars().get(0);
    private static final Library JUNIT_6 = Library.fromCentral("junit-6");

    @TempDir
    static Path installation;

    private static List<String> names(JsonObject finding, String key) {
        return finding.getAsJsonArray(key).asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    @Test
    void aFindingListsTheTestsOfEachFrameworkThatLeakedOnAWorkerAndABaselineNoticesOneMore() throws IOException {
        Program program = Program.of(
                "suites/Frameworks",
                JUNIT_6,
                Library.fromCentral("testng-7.12.0", "jcommander-1.83", "slf4j-api", "slf4j-nop"));
        Outcome before = recorder.run(program);

        assertThat(before.warnings()).containsExactly("handle-leak zip.deflater 4 at helper");
        assertThat(names(before.finding(), "tests"))
                .containsExactly(
                        "Frameworks$Four#leaks",
                        "Frameworks$Jupiter#leaks",
                        "Frameworks$Ng#leaks",
                        "Frameworks$Parallel#one",
                        "Frameworks$Parallel#other");
        assertThat(names(before.finding(), "uncertainTests"))
                .containsExactly("Frameworks$Parallel#one", "Frameworks$Parallel#other");
        assertThat(before.text())
                .contains("it is uncertain in which test", "Tests: 8 ran")
                .doesNotContain("jdk.internal.reflect");

        Path baseline =
                Files.writeString(folder.resolve("baseline.json"), before.json().toString());
        assertThat(Cli.run("report", "--baseline", baseline, before.recordings())
                        .status())
                .isZero();
        Cli after = Cli.run(
                "report",
                "--baseline",
                baseline,
                recorder.run(program, "one more").recordings());
        assertThat(after.status()).isEqualTo(1);
        assertThat(after.out()).contains("none in Frameworks$Four#tidy");
    }

    @OnEachJdk
    void theExtensionFailsTheTestThatLeakedOverranOrMisusedWithNoFlag() {
        Library junit = recorder.jdk().equals(Jdk.CURRENT) ? Library.fromCentral("junit-5") : JUNIT_6;
        Child child = recorder.startWithoutAgent(
                        Program.of("suites/WholeSuite", junit, Library.JUNIT_EXTENSION, Library.HDF5_1_14))
                .succeed();

        assertThat(child.out().lines().filter(line -> line.startsWith("failed ")))
                .as(child.err())
                .containsExactlyInAnyOrder(
                        "failed leaksOnAWorker(): WARNING 1 HDF5 dataspace was never closed handle-leak in H5Screate",
                        "failed overruns(): WARNING Native code wrote past the end of an array 1 time array-overrun in fill",
                        "failed usesAfterClose(): WARNING 1 call used a closed HDF5 dataspace use-after-close in H5Sget_select_npoints",
                        "failed WholeSuite$Cases: WARNING 1 HDF5 property list was never closed handle-leak in H5Pcreate");
        assertThat(child.err()).doesNotContain("nativescope: ");
    }

    private Child runBesideMockito(String order) {
        Program program = Program.of("suites/BesideMockito", JUNIT_6, Library.JUNIT_EXTENSION, HarmlessIT.MOCKITO);
        return recorder.startWithoutAgent(program, order).succeed();
    }

    @ParameterizedTest
    @ValueSource(strings = {"first", "second"})
    void theExtensionAndMockitoEachAttachTheirOwnAgent(String order) throws IOException {
        Child child = runBesideMockito(order);

        assertThat(child.out()).contains("mocked 0");
        assertThat(child.out().lines().filter(line -> line.startsWith("failed ")))
                .singleElement()
                .asString()
                .contains("leaks()", "1 Deflater was never closed");
        try (JarFile jar = new JarFile(EXTENSION.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName)).noneMatch(name -> name.contains("net/bytebuddy"));
        }
    }

    @Test
    void whereAttachingIsForbiddenACheckedTestFailsAndSaysWhy() {
        recorder.flags("-XX:+DisableAttachMechanism");

        assertThat(runBesideMockito("second").out())
                .contains(
                        "cannot load its agent: The VM does not support the attach mechanism. Start the tests' JVM with -javaagent:")
                .doesNotContain("mocked");
    }

    @Test
    void inMavenTheLeakingTestAndNoOtherFails() throws Exception {
        Path project = copyProject();
        assertThat(Files.readString(project.resolve("pom.xml")))
                .containsIgnoringWhitespaces(fromManual("(?s)<dependency>.*?</dependency>"));
        Child build =
                recorder.startIn(project, List.of("mvn", "--offline", "--quiet", installAsTheManualSays(), "test"));

        assertThat(build.finish()).as(build.out()).isEqualTo(1);
        assertOnlyTheLeakFailed(project.resolve("target/surefire-reports"));
    }

    @Test
    void inGradleTheLeakingTestAndNoOtherFailsAndACachedRunDoesNotPass() throws Exception {
        Path project = copyProject();
        assertThat(Files.readString(project.resolve("build.gradle"))).contains(fromManual("testImplementation '.*?'"));
        List<String> gradle = List.of(
                Path.of("target/tools/gradle/bin/gradle").toAbsolutePath().toString(),
                "--offline",
                "--no-daemon",
                "--quiet",
                "--gradle-user-home",
                folder.resolve("home").toString(),
                "-Dorg.gradle.jvmargs=-XX:TieredStopAtLevel=1",
                "-Pjunit=" + JUNIT_6.jars().get(0),
                installAsTheManualSays(),
                "test");
        Child build = recorder.startIn(project, gradle);
        assertThat(build.finish(Duration.ofMinutes(5))).as(build.err()).isEqualTo(1);
        assertOnlyTheLeakFailed(project.resolve("build/test-results/test"));

        Files.writeString(project.resolve("accepted.txt"), "handle-leak zip.deflater");
        List<String> run = recorder.nativescope(List.of("run", "--output", "report.json", "--"), gradle);
        Child watched = recorder.startIn(project, run);
        assertThat(watched.finish(Duration.ofMinutes(5)))
                .as(watched.out() + watched.err())
                .isEqualTo(1);
        JsonObject report = JsonParser.parseString(Files.readString(project.resolve("report.json")))
                .getAsJsonObject();
        assertThat(Outcome.objects(report, "findings").stream().flatMap(finding -> names(finding, "tests").stream()))
                .containsExactlyInAnyOrder(
                        "example.GuardedTest#leaksTheSecondTime", "example.GuardedTest#leaksAsAccepted");
        assertThat(watched.out()).contains("Tests: 5 ran, in guarded.");

        Child cached = recorder.startIn(project, run);
        assertThat(cached.finish(Duration.ofMinutes(5))).isEqualTo(2);
        assertThat(cached.err()).contains("it ran no test");
    }

    private static String fromManual(String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Path.of("docs/junit.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    /** Runs the manual's command once, on a copy of the sources. Returns the flag that names the repository which it filled. */
    private String installAsTheManualSays() throws IOException {
        Path repository = installation.resolve("repository");
        String flag = "-Dmaven.repo.local=" + repository;
        if (!Files.exists(repository)) {
            // It has all that the user's own has, but for any release of ours.
            Path real = Path.of(System.getProperty("localRepository"));
            linkAllBut("io", real, repository);
            linkAllBut("nativescope", real.resolve("io"), repository.resolve("io"));
            Path clone = Files.createDirectory(installation.resolve("clone"));
            recorder.startIn(
                            clone,
                            List.of(
                                    "bash",
                                    "-o",
                                    "pipefail",
                                    "-c",
                                    "tar -c -C \"$0\" --exclude=target --exclude=.git . | tar -x",
                                    Path.of("").toAbsolutePath().toString()))
                    .succeed();
            Child install = recorder.startIn(
                    clone, List.of("sh", "-c", fromManual("mvn install[^`\n]*") + " --offline --quiet \"$0\"", flag));
            assertThat(install.finish(Duration.ofMinutes(10))).as(install.out()).isZero();
        }
        return flag;
    }

    /** JUnit would warn of each. */
    @AfterAll
    static void deleteLinks() throws IOException {
        try (Stream<Path> files = Files.walk(installation, 3)) {
            for (Path link : files.filter(Files::isSymbolicLink).toList()) {
                Files.delete(link);
            }
        }
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectory(to);
        for (String each : from.toFile().list((parent, child) -> !child.equals(name))) {
            Files.createSymbolicLink(to.resolve(each), from.resolve(each));
        }
    }

    private Path copyProject() {
        recorder.start(List.of(
                        "cp",
                        "-r",
                        Path.of("samples/src/test/guarded-project")
                                .toAbsolutePath()
                                .toString(),
                        "guarded"))
                .succeed();
        return folder.resolve("guarded");
    }

    private static void assertOnlyTheLeakFailed(Path results) throws Exception {
        Element suite = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(results.resolve("TEST-example.GuardedTest.xml").toFile())
                .getDocumentElement();
        assertThat(Stream.of("tests", "failures", "errors").map(suite::getAttribute))
                .containsExactly("5", "1", "0");
        NodeList failures = suite.getElementsByTagName("failure");
        assertThat(((Element) failures.item(0).getParentNode()).getAttribute("name"))
                .containsPattern("\\[2]|2 of 3");
        assertThat(failures.item(0).getTextContent())
                .contains("1 Deflater was never closed", "| Deflater deflater = new Deflater();")
                .containsPattern("\tat example.GuardedTest.leaksTheSecondTime\\(GuardedTest.java:\\d+\\)");
    }
}
