package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which tests the JUnit extension fails, and which it leaves alone. {@link SuitesIT} has it in build tools. */
class ExtensionIT extends EndToEnd {
    private static final Path EXTENSION = Library.JUNIT_EXTENSION.jars().get(0);
    private static final String LEAK = ": 1 Deflater was never closed";

    private static Program suite(String name, String junit, Library... more) {
        List<Library> libraries = new ArrayList<>(List.of(Library.fromCentral(junit), Library.JUNIT_EXTENSION));
        libraries.addAll(List.of(more));
        return Program.of("suites/" + name, libraries.toArray(Library[]::new));
    }

    private static List<String> lines(String text, String start) {
        return text.lines()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"junit-5,false", "junit-6,false", "junit-6,true"})
    void whatStoresAndOtherExtensionsCloseIsNoLeak(String junit, boolean autodetection) {
        Child child = recorder.startWithoutAgent(suite("Closers", junit), String.valueOf(autodetection))
                .succeed();

        assertThat(lines(child.out(), "failed "))
                .as(child.err())
                .containsExactlyInAnyOrder(
                        "leaksBesideItsStore" + LEAK,
                        "LeaksBesideTheClassStore: 1 Deflater was never closed",
                        "leaksAlone" + LEAK,
                        "leaksBesideFixtures" + LEAK);
        assertThat(lines(child.out(), "passed ")).containsExactly("9");
        List<String> unjudged = new ArrayList<>(List.of("not judged in Closers$InStores#leavesItToTheRootStore"));
        if (!autodetection) {
            unjudged.add("not judged in Closers$OnMethods#leavesItToTheClassStore");
        }
        assertThat(lines(child.err(), "nativescope: "))
                .map(line -> line.split(":")[0])
                .containsExactlyInAnyOrderElementsOf(unjudged);
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "test_method"})
    void whatAutoCloseClosesIsNoLeak(String contextOfInstances) {
        Child child = recorder.startWithoutAgent(suite("AutoClosed", "junit-6"), contextOfInstances)
                .succeed();

        assertThat(lines(child.out(), "failed "))
                .containsExactlyInAnyOrder("leaksBesideItsOwn" + LEAK, "leaksInOneRound" + LEAK);
        assertThat(lines(child.out(), "passed ")).containsExactly("5");
        assertThat(child.err()).doesNotContain("nativescope: ");
    }

    private static void assertThatOnlyLeakingShapesFailed(Child child) {
        assertThat(lines(child.out(), "failed "))
                .as(child.err())
                .containsExactlyInAnyOrder(
                        "leaksForOneArgument" + LEAK,
                        "leaksInAStepAndInItsStream" + LEAK,
                        "leaksInAStepAndInItsStream: 1 Inflater was never closed",
                        "leaksOnTheTimeoutsThread" + LEAK,
                        "failsByItself: its own failure",
                        "leaksInside" + LEAK,
                        "LeaksAField: 1 Inflater was never closed",
                        "leaksInOneRepetition" + LEAK,
                        "LeaksOnAWorker" + LEAK);
        assertThat(lines(child.out(), "passed ")).containsExactly("9", "3", "2", "2");
    }

    @Test
    void eachShapeOfTestFailsOnlyForItsOwnLeak() {
        Child child = recorder.startWithoutAgent(suite("Shapes", "junit-5")).succeed();

        assertThatOnlyLeakingShapesFailed(child);
        assertThat(child.err()).doesNotContain("nativescope: ");
    }

    @OnEachJdk
    void aLostBlockAStrayWriteAndABrokenRuleEachFailTheirOwnTest() {
        Child child = recorder.launcher(List.of("env", "LC_ALL=C.UTF-8"))
                .startWithoutAgent(suite("OwnLibrary", "junit-6"))
                .succeed();

        assertThat(lines(child.out(), "failed "))
                .as(child.err())
                .containsExactlyInAnyOrder(
                        "losesInItsOneCall: 1 native memory block was never freed",
                        "losesOnAWorker: 1 native memory block was never freed",
                        "dropsWhatItIsGiven: 3 native memory blocks were never freed",
                        "overruns: Native code wrote past the end of a block",
                        "breaksARule: Native code called JNI to delete a reference twice");
        assertThat(lines(child.out(), "passed ")).containsExactly("4");
        assertThat(child.err()).doesNotContain("nativescope: ");
    }

    @Test
    void underARecordingAgentTheSameTestsFailAndTheReportNamesThem() {
        Program program = suite("Shapes", "junit-6");
        Child child = recorder.on(Jdk.newest()).start(program).succeed();

        assertThatOnlyLeakingShapesFailed(child);
        assertThat(recorder.report(program, child).json().toString())
                .contains("Shapes$Kinds#leaksOnTheTimeoutsThread", "Shapes$Unchecked#forgetsOneOnAWorker")
                .doesNotContain("sharesAHandleBetweenSteps");
    }

    @ParameterizedTest
    @CsvSource({"junit-5,false", "junit-6,true"})
    void aCallOnAClosedHandleFailsACheckedTestAndTheJvmLives(String junit, boolean isRecorded) throws IOException {
        Program program = suite("WrongCalls", junit, Library.fromCentral("rocksdbjni-11.8.1-linux64"));
        String probe = "probe=" + program.source().resolveSibling("WrongCalls.probe");
        Files.writeString(folder.resolve("accepted.txt"), "use-after-close files.* WrongCalls.readsAClosedFile");
        Child child = isRecorded
                ? recorder.options(probe).start(program).succeed()
                : recorder.flags("-Dnativescope.options=" + probe)
                        .startWithoutAgent(program)
                        .succeed();

        String closedTwice = ": The file is closed a second time (found by nativescope)";
        assertThat(lines(child.out(), "failed "))
                .as(child.err())
                .map(line -> line.replaceFirst("; a line reads.*", ""))
                .containsExactlyInAnyOrder(
                        "wouldCrash: The RocksDB iterator is used after it was closed (found by nativescope)",
                        "wouldCrash: 1 call used a closed RocksDB iterator",
                        "swallowsTheExceptionOnAWorker: 1 call used a closed file",
                        "closesWhatAnExtensionCloses" + closedTwice,
                        "closesWhatAnExtensionCloses: 1 file was closed twice",
                        "isMarkedButLeaks" + LEAK,
                        "isMarkedForOtherFaults" + closedTwice,
                        "isMarkedForOtherFaults: 1 file was closed twice",
                        "isMarkedWrongly: @MisusesOnPurpose:1: there is no rule 'use-after-clos'");
        assertThat(lines(child.out(), "passed ")).containsExactly("4", "1");
        assertThat(lines(child.out(), "copied ")).hasSize(2).containsOnly(String.valueOf(isRecorded));
        assertThat(child.err()).doesNotContain("nativescope: ");
    }

    @Test
    void whereNoTestAsksTheAgentIsNotLoaded() {
        Child child = recorder.startWithoutAgent(suite("Unasked", "junit-6")).succeed();

        assertThat(child.out().lines()).containsExactly("passed 1", "agent false");
        assertThat(child.err()).isEmpty();
    }

    /** The tests are patched into the application's module, as Maven does it. */
    @Test
    void itWorksAsANamedModuleAndHasNothingOfTheCommandLine() throws Exception {
        List<String> modules = new ArrayList<>(List.of(EXTENSION.toString()));
        for (String type : List.of(
                "org.junit.jupiter.api.Test",
                "org.junit.jupiter.engine.JupiterTestEngine",
                "org.junit.platform.commons.JUnitException",
                "org.junit.platform.engine.TestEngine",
                "org.junit.platform.launcher.Launcher",
                "org.opentest4j.AssertionFailedError",
                "org.apiguardian.api.API",
                "org.jspecify.annotations.Nullable")) {
            modules.add(Path.of(Class.forName(type)
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        String path = String.join(File.pathSeparator, modules);
        // Checkstyle cannot parse such a file.
        Files.writeString(folder.resolve("module-info.java"), """
                module example {
                    requires io.nativescope.junit;
                    requires org.junit.jupiter.api;
                    requires org.junit.platform.launcher;
                }
                """);
        Path sources = Path.of("samples/src/test/modular-project").toAbsolutePath();
        recorder.start(List.of(
                        Jdk.CURRENT.tool("javac"),
                        "-p",
                        path,
                        "-d",
                        "main",
                        "module-info.java",
                        sources + "/example/ModularTest.java"))
                .succeed();
        Files.move(
                folder.resolve("main/example"),
                Files.createDirectory(folder.resolve("tests")).resolve("example"));

        Child child = recorder.start(
                        List.of(
                                Jdk.CURRENT.tool("java"),
                                "-p",
                                path + File.pathSeparator + "main",
                                "--patch-module",
                                "example=tests",
                                "--add-opens",
                                "example/example=org.junit.platform.commons",
                                "-m",
                                "example/example.ModularTest"),
                        // The attaching JVM could not start with these.
                        Map.of("JDK_JAVA_OPTIONS", "--add-modules example"))
                .succeed();

        assertThat(child.out())
                .as(child.err())
                .contains("agent true", "1 Deflater was never closed", "passed 1, failed 1");
        try (JarFile jar = new JarFile(EXTENSION.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .noneMatch(name -> name.matches(".*/(cli|gate|format|gson)/.*"));
        }
    }
}
