package io.nativescope.samples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.nativescope.analysis.Rules;
import io.nativescope.analysis.event.Event;
import io.nativescope.probe.Probes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the code to the shape that docs/contributing.md describes. */
class ArchitectureIT {
    private static final JavaClasses ALL = new ClassFileImporter()
            .importPaths(
                    Stream.of("events", "probes", "recorder-agent", "analysis", "files", "jmc-plugin", "cli", "junit")
                            .map(module -> Path.of(module, "target/classes"))
                            .toList());

    private static void forbid(String from, String... to) {
        noClasses()
                .that()
                .resideInAPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(to)
                .check(ALL);
    }

    private static void allowOnly(String target, String... users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(users)
                .and()
                .resideOutsideOfPackage(target)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(target)
                .check(ALL);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.nativescope.(**)").should().beFreeOfCycles().check(ALL);
    }

    @Test
    void noPackageButThatOfTheEventTypesHasMoreThanTwentyFiles() {
        Map<String, Long> sizes = ALL.stream()
                .filter(type -> type.isTopLevelClass() && !type.getPackageName().equals("io.nativescope.events"))
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));

        assertThat(sizes)
                .hasSizeGreaterThan(30)
                .allSatisfy((name, size) -> assertThat(size).as(name).isLessThanOrEqualTo(20));
    }

    @Test
    void codeForOneLibraryEntersOnlyAsItsSemantics() {
        allowOnly("io.nativescope.library..");
        slices().matching("io.nativescope.library.(*)")
                .should()
                .notDependOnEachOther()
                .check(ALL);
    }

    @Test
    void onlyTheListOfRulesKnowsSingleRules() {
        allowOnly("io.nativescope.analysis.rules..");
    }

    @Test
    void theWiringIsAtTheTopOfTheAgent() {
        allowOnly("io.nativescope.agent");
        forbid("io.nativescope.weave", "io.nativescope.binding", "io.nativescope.recording", "io.nativescope.jni");
    }

    @Test
    void theAnalysisKnowsNeitherAParserNorTheAgent() {
        forbid(
                "io.nativescope.analysis..",
                "jdk.jfr..",
                "org.openjdk.jmc..",
                "io.nativescope.ledger..",
                "io.nativescope.events",
                "io.nativescope.api");
    }

    @Test
    void eventsAreDecodedInOnePlace() {
        for (String reader : List.of("number", "nanos", "flag", "text")) {
            noClasses()
                    .that()
                    .resideOutsideOfPackage("io.nativescope.analysis.event")
                    .should()
                    .callMethod(Event.class, reader, String.class)
                    .check(ALL);
        }
    }

    @Test
    void snapshotsSeeTheLedgerOnlyThroughItsView() {
        forbid("io.nativescope.ledger.output", "io.nativescope.ledger.tables", "io.nativescope.ledger.sampling");
    }

    @Test
    void everyRuleIsInTheManualAndEveryThresholdHasItsFlagThere() throws IOException {
        StringBuilder manual = new StringBuilder();
        for (File page : new File("docs").listFiles(File::isFile)) {
            manual.append(Files.readString(page.toPath()));
        }
        String help = Cli.run("report", "--help").out();

        assertThat(Rules.ALL)
                .hasSizeGreaterThan(14)
                .allSatisfy(rule -> assertThat(manual).containsPattern("(## |\\| `)" + rule.id() + "\\b"));
        assertThat(Rules.thresholds()).allSatisfy(threshold -> {
            assertThat(manual).contains("`--" + threshold.name());
            assertThat(help).contains("--" + threshold.name() + '=');
        });
    }

    @Test
    void everyBuiltInProbeIsInTheTableOfLibraries() throws IOException {
        String page = Files.readString(Path.of("docs/libraries.md"));

        assertThat(Probes.BUILT_IN)
                .hasSizeGreaterThan(10)
                .allSatisfy(name -> assertThat(page).contains("| `" + name + "` |"));
    }
}
