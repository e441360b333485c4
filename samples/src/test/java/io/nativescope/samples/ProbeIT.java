package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Libraries that are not built in: through a probe file, and through the API. */
class ProbeIT extends EndToEnd {
    private static final Program WIDGETS = Program.of("probed/Widgets");
    private static final Program CURSORS = Program.of("api/Cursors", Library.API);
    private static final Path PROBE = WIDGETS.source().resolveSibling("widgets.probe");
    private static final String[] LEAKS = {
        "handle-leak widgets.widget 10 at plain",
        "handle-leak widgets.widget 10 at boxed",
        "handle-leak widgets.widget 3 at boxed",
        "handle-leak widgets.connection 5 at connected",
        "handle-leak widgets.session 10 at session"
    };

    private Path probeWith(String right, String wrong) throws IOException {
        return Files.writeString(
                folder.resolve("my.probe"), Files.readString(PROBE).replace(right, wrong));
    }

    @OnEachJdk
    void everySortOfHandleAndItsThreeFates() {
        Outcome outcome = recorder.options("probe=" + PROBE).run(WIDGETS);

        assertThat(outcome.warnings()).containsExactlyInAnyOrder(LEAKS);
        assertThat(outcome.watched()).contains("Widgets watched");
        assertThat(outcome.text())
                .contains(
                        "holding 10 kB",
                        "such as host0, host2, host4",
                        "10 freed late by a cleaner",
                        "collected and never freed",
                        "Pass it to Widgets.free.");
    }

    @Test
    void theTutorialsStepsGiveWhatItShows() throws IOException {
        Program tiles = Program.of("tutorial/Tiles");
        Path probe = tiles.source().resolveSibling("tiles.probe");
        String tutorial = Files.readString(Path.of("docs/probe-tutorial.md"));
        recorder.options("probe=" + probe);

        assertThat(tutorial).contains(Files.readString(probe));
        assertThat(Cli.run("probe", probe, tiles.classes())
                        .out()
                        .replace(probe.getParent() + "/", "")
                        .lines())
                .allMatch(tutorial::contains);
        assertThat(recorder.run(tiles, "fixed").text()).contains("No warnings", " 200 tiles.tile");
        assertThat(recorder.run(tiles).text())
                .contains(
                        "100 tiles were never closed",
                        "opened by Tiles.copy, still open at exit",
                        "at Tiles.main(Tiles.java:13)");
    }

    /** Packs the library, which is also the program, with a probe of its own. */
    private Path jarWith(Path probe) throws IOException {
        Path jar = folder.resolve("my widgets+.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (File file : WIDGETS.classes().toFile().listFiles((dir, name) -> name.endsWith(".class"))) {
                out.putNextEntry(new JarEntry(file.getName()));
                Files.copy(file.toPath(), out);
            }
            out.putNextEntry(new JarEntry("META-INF/nativescope.probe"));
            Files.copy(probe, out);
        }
        return jar;
    }

    private Outcome runJava(String... args) {
        List<String> command = new ArrayList<>(List.of(
                Jdk.CURRENT.tool("java"),
                "-javaagent:" + Child.AGENT + "=mode=check",
                "-Djava.library.path=" + WIDGETS.classes()));
        command.addAll(List.of(args));
        return Outcome.of(WIDGETS, recorder.start(command).succeed(), folder.resolve("nativescope-out"));
    }

    @Test
    void aLibrarysOwnJarMayCarryItsProbe() throws IOException {
        Outcome outcome = runJava("-cp", jarWith(PROBE).toString(), "Widgets");

        assertThat(outcome.warnings()).containsExactlyInAnyOrder(LEAKS);
        assertThat(outcome.text()).doesNotContain("its makers", "matched nothing");
    }

    @Test
    void aJarsProbeThatMatchesNothingIsListed() throws IOException {
        Path jar = jarWith(probeWith("class Widgets", "class Gadgets"));

        assertThat(runJava("-cp", jar.toString(), "Widgets").text()).contains("nativescope.probe matched nothing");
    }

    @ParameterizedTest
    @CsvSource({"2.7.18, JarLauncher", "4.2.0, launch.JarLauncher"})
    void aJarInsideASpringBootApplicationMayCarryOneToo(String release, String launcher) throws IOException {
        Files.move(
                jarWith(PROBE),
                Files.createDirectories(folder.resolve("BOOT-INF/lib")).resolve("widgets.jar"));
        Files.copy(
                Library.fromCentral("spring-boot-loader-" + release)
                        .installedJars()
                        .get(0),
                folder.resolve("app.jar"));
        Files.writeString(
                folder.resolve("manifest"),
                "Main-Class: org.springframework.boot.loader." + launcher + "\nStart-Class: Widgets\n");
        recorder.start(List.of(Jdk.CURRENT.tool("jar"), "-u0fm", "app.jar", "manifest", "BOOT-INF"))
                .succeed();

        Outcome outcome = runJava("-jar", "app.jar");

        assertThat(outcome.warnings()).containsExactlyInAnyOrder(LEAKS);
        assertThat(outcome.text()).contains("This line is in widgets.jar");
        if (release.equals("4.2.0")) {
            assertThat(outcome.total("zip.inflater", "live"))
                    .as("the loader's cache")
                    .isZero();
        }
    }

    @Test
    void runTakesAProbeAndRefusesAWrongOne() throws IOException {
        probeWith("\n", "\r\n");
        Child child = recorder.start(recorder.nativescope(
                List.of("run", "--probe", "my.probe", "--"), WIDGETS.command(Jdk.CURRENT, List.of())));
        assertThat(child.finish()).isEqualTo(1);
        assertThat(child.out()).contains("10 sessions were never closed");

        Cli wrong = Cli.run("run", "--out", folder, "--probe", probeWith("pass ", "give "), "--", "true");
        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.err()).contains("my.probe:11: unknown statement 'give'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "pass | give | my.probe:11: unknown statement | 0",
                "class Widgets | class Gadgets | my.probe matched nothing | 0",
                "disconnect | disconect | line 13 of | 4",
                "fails=negative | fails=nonzero | by the fails= in line 9 of | 2",
                "end  handle=this | end  handle=this.id | my.probe:20: Widgets$Session has no field id | 4"
            })
    void aFaultInAProbeIsToldAndHarmsNothing(String right, String wrong, String told, int warnings) throws IOException {
        // The allocator hooks would report the blocks that the faulty probe misses.
        Outcome outcome = recorder.options("malloc=false,probe=" + probeWith(right, wrong))
                .run(WIDGETS);

        assertThat(outcome.child().out()).contains("finished");
        assertThat(outcome.text()).contains(told);
        assertThat(outcome.warnings()).hasSize(warnings).isSubsetOf(LEAKS);
    }

    @Test
    void theProbeCommandListsWhatMatchesAndWhatWillNotWork() throws IOException {
        Cli good = Cli.run("probe", PROBE, WIDGETS.classes());
        assertThat(good.status()).isZero();
        assertThat(good.out())
                .contains(
                        "widgets.probe:9: open widgets.widget\n  Widgets.make(int) (native)\n", "Every line matches.");

        Map.of(
                        "disconnect",
                        "There are: disconnect(long)",
                        "this.widget",
                        "has no field",
                        "class Widgets$Box",
                        "there is no class")
                .forEach((word, problem) -> {
                    try {
                        Cli bad = Cli.run("probe", probeWith(word, word + 'x'), WIDGETS.classes());
                        assertThat(bad.status()).isEqualTo(1);
                        assertThat(bad.out()).contains(problem, "1 line of 8");
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
        assertThat(Cli.run("probe", probeWith("handle=arg1", "handle=arg0"), WIDGETS.classes())
                        .out())
                .contains("is opened as an object, but");
        assertThat(Cli.run("probe", PROBE, PROBE).err()).contains("it is not a jar");
    }

    @OnEachJdk
    void theApiReportsToTheAgent() {
        Outcome outcome = recorder.run(CURSORS);

        assertThat(outcome.warnings()).singleElement().asString().startsWith("handle-leak store.cursor 123 at");
        assertThat(outcome.text()).contains("such as orders", "holding 492 kB", "at Cursors.main(");
    }

    @OnEachJdk
    void theApiWorksWithoutTheAgentAndDoesNothingWhenNothingRecords() {
        Child idle =
                recorder.flags("-Xlog:class+load").startWithoutAgent(CURSORS).succeed();
        assertThat(idle.out()).contains("api.HandleKind").doesNotContain("ledger.Ledger ", "MetadataRepository");

        Child child = recorder.flags("-XX:StartFlightRecording:filename=own.jfr")
                .startWithoutAgent(CURSORS)
                .succeed();
        assertThat(Outcome.of(CURSORS, child, folder.resolve("own.jfr")).infos())
                .singleElement()
                .asString()
                .startsWith("handle-leak store.cursor 123 at");
    }

    @Test
    void subtypesAndWildcardsMatchAndAReleaseThatLacksARequiredMethodIsNotWatched() throws IOException {
        Program stores = Program.of("probed/Stores");
        String text = """
        library Stores
        kind stores.id
        class Stores$Store+
        open stores.id take*
        close stores.id d*p(long)
        class Stores$Disk
        requires takeLarge
        """;
        Path probe = Files.writeString(folder.resolve("stores.probe"), text);
        recorder.options("probe=" + probe);

        assertThat(recorder.run(stores).warnings()).containsExactly("handle-leak stores.id 10 at large");
        assertThat(Cli.run("probe", probe, stores.classes()).out())
                .contains("Stores$Disk.takeSmall(long)", "Every line matches")
                .doesNotContain("Unrelated");

        Files.writeString(probe, text.replace("requires takeLarge", "requires takeHuge"));
        Outcome other = recorder.run(stores);
        assertThat(other.warnings()).isEmpty();
        assertThat(other.text())
                .contains("Not watched: stores.id: this release is not one that", "Stores$Disk has no takeHuge");
    }
}
