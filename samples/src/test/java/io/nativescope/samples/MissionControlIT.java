package io.nativescope.samples;

import static io.nativescope.samples.Library.HDF5_1_10;
import static io.nativescope.samples.Library.OPEN_MPI;
import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.jmc.DerivedType;
import io.nativescope.jmc.Items;
import io.nativescope.jmc.PageEvents;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openjdk.jmc.common.IState;
import org.openjdk.jmc.common.item.Aggregators;
import org.openjdk.jmc.common.item.Attribute;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemIterable;
import org.openjdk.jmc.common.item.ItemCollectionToolkit;
import org.openjdk.jmc.common.item.ItemFilters;
import org.openjdk.jmc.common.item.PersistableItemFilter;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.common.util.StateToolkit;
import org.openjdk.jmc.flightrecorder.JfrAttributes;
import org.openjdk.jmc.flightrecorder.rules.IResult;
import org.openjdk.jmc.flightrecorder.rules.ResultToolkit;
import org.openjdk.jmc.flightrecorder.rules.Severity;

class MissionControlIT extends EndToEnd {
    private static final Program LEAK = Program.of("hdf5/AppendLeak", HDF5_1_10);
    private static final Path PAGES = Path.of("jmc-plugin/src/main/resources/pages");

    private static IState page(Path file) throws Exception {
        return StateToolkit.fromXMLString(Files.readString(file));
    }

    private static IItemCollection shown(String page, IItemCollection items) throws Exception {
        return items.apply(PersistableItemFilter.readFrom(
                page(PAGES.resolve(page + ".xml")).getChild("pageFilter")));
    }

    /** The events as the pages get them. */
    private static IItemCollection onPages(IItemCollection recorded) {
        List<DerivedType> derived = PageEvents.of(recorded);
        Set<String> replaced =
                derived.stream().map(each -> each.type().getIdentifier()).collect(Collectors.toSet());
        return ItemCollectionToolkit.build(Stream.concat(
                derived.stream().flatMap(each -> each.items().stream()),
                recorded.stream()
                        .filter(items -> !replaced.contains(items.getType().getIdentifier()))
                        .flatMap(IItemIterable::stream)));
    }

    private static long total(IItemCollection items, String field) {
        IQuantity sum = items.getAggregate(Aggregators.sum(Attribute.attr(field, field, UnitLookup.NUMBER)));
        return sum.longValue();
    }

    private static IItemCollection where(IItemCollection items, String field, String value) {
        return items.apply(ItemFilters.equals(Attribute.attr(field, field, UnitLookup.PLAIN_TEXT), value));
    }

    @Test
    void pagesNameOnlyWhatRealRecordingsHoldAndTheirSumsAreTrue() throws Exception {
        List<Path> files = new ArrayList<>();
        recorder.options("period=100ms");
        files.addAll(recorder.run(LEAK, "4321").files());
        files.addAll(recorder.run(Program.of("jni/Faulty"), "sections").files());
        files.addAll(recorder.run(Program.of("jni/Bitmap")).files());
        files.addAll(recorder.launcher(Program.mpirun(2))
                .run(Program.of("mpi/ForgottenWait", OPEN_MPI))
                .files());
        files.addAll(recorder.run(Program.of("mpi/SlowPeer", OPEN_MPI)).files());
        files.addAll(recorder.launcher(List.of())
                .run(Program.of("misuse/Hdf5Closed", HDF5_1_10))
                .files());
        Path crash = folder.resolve("crash.jfr");
        recorder.start(Program.of("misuse/Crashing"), "twice").finish();
        assertThat(Cli.run("merge", "--output", crash, recorder.out()).status()).isZero();
        files.add(crash);
        IItemCollection items = onPages(JmcRules.load(files));

        Set<String> topics = new HashSet<>(Set.of("lock_instances"));
        for (File file : PAGES.toFile().listFiles()) {
            Set<String> fields = new HashSet<>();
            shown(file.getName().replace(".xml", ""), items).stream()
                    .filter(IItemIterable::hasItems)
                    .flatMap(ofOneType -> ofOneType.getType().getAccessorKeys().keySet().stream())
                    .forEach(key -> fields.addAll(List.of(
                            key.getIdentifier(),
                            key.getIdentifier() + ':' + key.getContentType().getIdentifier())));
            List<String> named = Pattern.compile(
                            "(?:groupBy=\"(?=\\w+\")|[\",](?:SUM|MAX)?(?=\\w+:))([\\w:]+(?: number)?)")
                    .matcher(Files.readString(file.toPath()))
                    .results()
                    .map(found -> found.group(1))
                    .toList();
            assertThat(named).as(file.getName()).isNotEmpty().isSubsetOf(fields);
            Stream.of(page(file.toPath()).getChildren("topic"))
                    .forEach(topic -> topics.add(topic.getAttribute("value")));
        }
        assertThat(JmcRules.ours()).allMatch(rule -> topics.contains(rule.getTopic()));
        IItemCollection spaces = where(shown("handles", items), "kind", "hdf5.dataspace");
        assertThat(total(spaces, "leftOpen"))
                .isEqualTo(total(spaces, "liveAtEnd"))
                .isEqualTo(4321);
        // Mission Control cannot add up a column in which a value is missing.
        IQuantity bytes = shown("handles", items)
                .getAggregate(Aggregators.sum(Attribute.attr("bytesAtEnd", "", UnitLookup.MEMORY)));
        assertThat(bytes.longValue()).isNotNegative();
        assertThat(total(shown("crashes", items), "count")).isEqualTo(1);
        assertThat(PageEvents.of(JmcRules.load(files)))
                .as("a line chart needs a single list")
                .filteredOn(each -> each.type().getIdentifier().equals("nativescope.Memory"))
                .hasSize(1);
        assertThat(total(shown("mpi", items), "leftPending")).isEqualTo(202);
        assertThat(total(shown("faults", items), "calls")).isEqualTo(4);
    }

    @Test
    void aRowOfALeakHasTheLeaksOwnStackInARecordingOfTheFirstReleaseToo() throws Exception {
        Path first = Path.of("samples/src/test/releases/format-1.jfr.gz");
        for (Path file : List.of(recorder.run(LEAK, "77").files().get(0), first)) {
            IItemCollection leaks = where(
                            shown("handles", onPages(JmcRules.load(List.of(file)))), "kind", "hdf5.dataspace")
                    .apply(ItemFilters.more(
                            Attribute.attr("liveAtEnd", "", UnitLookup.NUMBER), UnitLookup.NUMBER_UNITY.quantity(9)));

            assertThat(leaks.values(JfrAttributes.EVENT_STACKTRACE).get())
                    .isNotEmpty()
                    .allSatisfy(stack -> assertThat(stack.getFrames())
                            .extracting(frame -> frame.getMethod().getType().getFullName()
                                    + '.'
                                    + frame.getMethod().getMethodName())
                            .containsSubsequence("hdf.hdf5lib.H5.H5Dget_space", "AppendLeak.main")
                            .noneMatch(name -> name.contains("nativescope")));
        }
    }

    @Test
    void aResultExplainsItselfAndRecordedTextStaysText() {
        Map<String, IResult> results = JmcRules.evaluate(JmcRules.load(recorder.options("mode=production")
                .run(Program.of("jni/Faulty"), "sections")
                .files()));
        assertThat(results.get("nativescope.array-overrun").getSummary()).contains("only in check mode");
        assertThat(results.get("nativescope.mpi-request-leak").getSeverity()).isEqualTo(Severity.NA);
        assertThat(results.get("nativescope.handle-misuse").getSeverity()).isEqualTo(Severity.OK);

        IResult leak = JmcRules.evaluate(JmcRules.load(recorder.options("mode=check")
                        .run(Program.of("hdf5/OddName", HDF5_1_10))
                        .files()))
                .get("nativescope.handle-leak");
        assertThat(leak.getSeverity()).isEqualTo(Severity.WARNING);
        assertThat(ResultToolkit.populateMessage(leak, leak.getExplanation(), true))
                .contains("opened by H5.H5Fcreate", "<li> at OddName.main(OddName.java:", "&lt;script&gt;")
                .doesNotContain("<script>");
    }

    @Test
    void withoutTheAgentRulesSayHowToRecord() {
        recorder.flags("-XX:StartFlightRecording:filename=plain.jfr")
                .startWithoutAgent(LEAK, "1")
                .succeed();

        assertThat(JmcRules.evaluate(JmcRules.load(List.of(folder.resolve("plain.jfr"))))
                        .values())
                .allMatch(result -> result.getSeverity() == Severity.NA
                        && result.getSolution().contains("-javaagent:"));
    }

    @Test
    void theJdksOwnEventsNameAStallingNativeMethod() {
        recorder.flags(
                        "-XX:+UseSerialGC",
                        "-Xmx200m",
                        "-XX:StartFlightRecording:filename=plain.jfr,settings=none,+jdk.GCLocker#enabled=true,+jdk.GCLocker#stackTrace=true")
                .startWithoutAgent(Program.of("hdf5/StallingWrite", HDF5_1_10))
                .succeed();

        assertThat(Items.analyse(JmcRules.load(List.of(folder.resolve("plain.jfr"))), Thresholds.DEFAULT)
                        .findings())
                .anySatisfy(finding -> assertThat(finding.stack().frames().get(0))
                        .hasToString("hdf.hdf5lib.H5.H5Dwrite_long(Native Method)"));
    }

    @Test
    void theJarOnAPlainClassPathJoinsTheHeadlessReport() {
        Path recording = recorder.run(LEAK, "77").files().get(0);
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*(org/openjdk/jmc|owasp|lz4-java|nativescope-jmc.jar).*"))
                .collect(Collectors.joining(File.pathSeparator));

        Child report = recorder.start(List.of(
                Jdk.CURRENT.tool("java"),
                "-cp",
                classPath,
                "org.openjdk.jmc.flightrecorder.rules.report.JfrRulesReport",
                "-format",
                "text",
                recording.toString()));
        assertThat(report.succeed().out()).contains("Native handle leak", "77 HDF5 dataspaces were never closed");
    }
}
