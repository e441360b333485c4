package io.nativescope.jmc;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Places;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.jmc.DerivedType.Field;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemIterable;
import org.openjdk.jmc.common.item.IMemberAccessor;
import org.openjdk.jmc.common.item.IType;
import org.openjdk.jmc.common.item.ItemToolkit;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;

/**
 * The events that the pages show in place of the recorded ones. A snapshot is written by a thread of JFR's, and names its site's
 * stack only by an id. Here it has that stack as its own, in a recording of any release.
 */
public final class PageEvents {
    private static final Field STACK = new Field("stackTrace", UnitLookup.STACKTRACE, "Stack Trace");
    private static final Field PLACE = new Field("place", UnitLookup.PLAIN_TEXT, "Line");
    private static final Field RANK = new Field("rank", UnitLookup.NUMBER, "Rank");
    private static final Field JVM = new Field("jvmName", UnitLookup.PLAIN_TEXT, "JVM");
    private static final Field SINCE = new Field("since", UnitLookup.TIMESTAMP, "Since");
    private static final Field LEVEL = new Field("level", UnitLookup.NUMBER, "Live");
    private static final Field BYTES = new Field("bytes", UnitLookup.MEMORY, "Bytes");
    private static final Field LIVE_AT_END = new Field("liveAtEnd", UnitLookup.NUMBER, "Live at the End");
    private static final Field BYTES_AT_END = new Field("bytesAtEnd", UnitLookup.MEMORY, "Bytes at the End");
    private static final Field RULE = new Field("rule", UnitLookup.PLAIN_TEXT, "Rule");
    private static final Field FINDING = new Field("finding", UnitLookup.PLAIN_TEXT, "Finding");
    private static final Field PART = new Field("part", UnitLookup.PLAIN_TEXT, "Stack Of");
    private static final Field FACTS = new Field("facts", UnitLookup.PLAIN_TEXT, "How We Know");
    private static final Field COUNT = new Field("count", UnitLookup.NUMBER, "Count");
    private static final Field SYMBOL = new Field("symbol", UnitLookup.PLAIN_TEXT, "Native Function or Cause");

    /** Figures that are true of one site at one time. Summed over rows, or weighing a graph, they would mislead. */
    private static final Pattern NOT_FOR_PAGES = Pattern.compile(
            "jvm|siteId|\\w+SiteId|snapshot|census|look|opened|closed|live|confirmed\\w*|settled|lost|forgotten|late\\w*|liveSize|footprint|samples|losses|losingCalls|count|lastUses|openedByLibrary");

    /** A collection that has had to wait begins as soon as the section ends: within this, and a tenth of the section's time. */
    private static final long DELAYED_NANOS = 5_000_000;

    private record Row(ItemEvent event, DerivedType type) {
        void add(Map<Field, Object> added) {
            type.add(event.item(), added);
        }
    }

    private final IItemCollection recorded;
    private final Analysis analysis;
    private final Places places;
    private final Map<Long, Identity> jvms;
    private final StackTraces stacks = new StackTraces();
    private final List<DerivedType> types = new ArrayList<>();

    private PageEvents(IItemCollection recorded) {
        this.recorded = recorded;
        analysis = Items.fold(recorded);
        places = analysis.places();
        jvms = analysis.identitiesById();
    }

    /** A type with the id of a recorded one takes its place. */
    public static List<DerivedType> of(IItemCollection recorded) {
        PageEvents events = new PageEvents(recorded);
        // Mission Control splits the events of one type into several lists.
        Map<String, List<IItemIterable>> byType = recorded.stream()
                .collect(Collectors.groupingBy(
                        items -> Items.withoutRandomEnd(items.getType().getIdentifier())));
        byType.forEach((id, lists) -> {
            if (id.equals("nativescope.ArrayPin")) {
                events.addSections(lists, byType.getOrDefault("jdk.GarbageCollection", List.of()));
            } else if (id.equals("nativescope.Memory")) {
                events.addAsOneList(lists);
            } else if (id.startsWith(AgentEvents.PREFIX)
                    && ItemEvent.fields(lists.get(0).getType()).containsKey("site")
                    && !id.matches("nativescope.(Site|Crash)")) {
                events.addWithStacks(lists, id.matches("nativescope.(Handle|Block)Snapshot"));
            }
        });
        events.addFindings();
        return events.types.stream()
                .distinct()
                .filter(type -> !type.items().isEmpty())
                .toList();
    }

    private static Stream<ItemEvent> eventsOf(IItemIterable items) {
        Map<String, IMemberAccessor<?, IItem>> fields = ItemEvent.fields(items.getType());
        return items.stream().map(item -> new ItemEvent(items.getType().getIdentifier(), fields, item));
    }

    /** Makes a type for each list. Returns all their events in order of time, each with the type that is to show it. */
    private List<Row> rows(List<IItemIterable> lists, Function<IType<IItem>, DerivedType> derive) {
        List<Row> rows = new ArrayList<>();
        for (IItemIterable items : lists) {
            DerivedType type = derive.apply(items.getType());
            types.add(type);
            eventsOf(items).forEach(event -> rows.add(new Row(event, type)));
        }
        rows.sort(Comparator.comparingLong(row -> row.event().startNanos()));
        return rows;
    }

    private static Function<IType<IItem>, DerivedType> adding(List<Field> added) {
        return type -> new DerivedType(
                Items.withoutRandomEnd(type.getIdentifier()),
                type.getName(),
                type,
                field -> !NOT_FOR_PAGES.matcher(field).matches(),
                added);
    }

    /** Mission Control draws lines only through the events of a single list. */
    private void addAsOneList(List<IItemIterable> lists) {
        Map<IType<IItem>, DerivedType> made = new HashMap<>();
        rows(lists, type -> made.computeIfAbsent(type, adding(List.of(JVM))))
                .forEach(row -> row.add(whose(AgentEvents.jvmOf(row.event()))));
    }

    private void addWithStacks(List<IItemIterable> lists, boolean isSnapshot) {
        List<Field> fields = isSnapshot
                ? List.of(STACK, PLACE, JVM, RANK, LEVEL, BYTES, LIVE_AT_END, BYTES_AT_END)
                : List.of(STACK, PLACE, JVM, RANK);
        Levels levels = new Levels();
        for (Row row : rows(lists, adding(fields))) {
            ItemEvent event = row.event();
            AgentEvents.AtSite at = AgentEvents.atSite(event);
            Stack stack = event.fields().containsKey("siteId")
                    ? analysis.stack(at.jvm(), at.siteId())
                    : Stack.of(event.stack());
            String line = stack.frames().isEmpty()
                    ? at.site().isEmpty() ? "no known line" : at.site()
                    : places.of(stack)
                            + (stack.site().orElseThrow().equals(stack.frames().get(0))
                                    ? ""
                                    : ", calling " + stack.callee());
            String place = isSnapshot ? (at.library().isEmpty() ? at.kind() : at.library()) + " at " + line : line;
            Map<Field, Object> added = new HashMap<>(Map.of(PLACE, place));
            added.put(STACK, stacks.of(stack, analysis.nativeStack(at)));
            added.putAll(whose(at.jvm()));
            if (isSnapshot) {
                levels.add(at, place, added);
            }
            row.add(added);
        }
    }

    private Map<Field, Object> whose(long id) {
        Identity jvm = jvms.get(id);
        return jvm == null
                ? Map.of()
                : jvm.rank() < 0
                        ? Map.of(JVM, jvm.nameWithLabels())
                        : Map.of(JVM, jvm.nameWithLabels(), RANK, number(jvm.rank()));
    }

    /** Several sites may share a line, and then the line's level is their sum. Only a site's last snapshot counts as the end. */
    private static final class Levels {
        private record Last(long live, long bytes, Map<Field, Object> added) {}

        private final Map<List<Long>, Last> bySite = new HashMap<>();
        private final Map<String, long[]> byPlace = new HashMap<>();

        void add(AgentEvents.AtSite at, String place, Map<Field, Object> added) {
            Last now = new Last(at.live() + at.blocks(), at.liveSize() + at.bytes(), added);
            Last before = Objects.requireNonNullElse(
                    bySite.put(List.of(at.jvm(), at.siteId()), now), new Last(0, 0, new HashMap<>()));
            before.added().putAll(Map.of(LIVE_AT_END, number(0), BYTES_AT_END, bytes(0)));
            long[] sums = byPlace.computeIfAbsent(place, key -> new long[2]);
            sums[0] += now.live() - before.live();
            sums[1] += now.bytes() - before.bytes();
            added.putAll(Map.of(
                    LEVEL,
                    number(sums[0]),
                    BYTES,
                    bytes(sums[1]),
                    LIVE_AT_END,
                    number(now.live()),
                    BYTES_AT_END,
                    bytes(now.bytes())));
        }
    }

    private void addSections(List<IItemIterable> lists, List<IItemIterable> collections) {
        TreeMap<Long, Long> endsByStart = new TreeMap<>();
        // Under the recorded type's id, the views would start with the recorded stacks, which have the agent's frames.
        for (Row row : rows(
                lists,
                type -> new DerivedType(
                        "nativescope.LongSection", type.getName(), type, field -> true, List.of(STACK, PLACE)))) {
            ItemEvent section = row.event();
            List<Frame> frames = section.stack().stream()
                    .dropWhile(frame -> frame.type().startsWith("io.nativescope."))
                    .toList();
            Map<Field, Object> added =
                    new HashMap<>(Map.of(PLACE, AgentEvents.atSite(section).site()));
            added.put(STACK, stacks.of(Stack.of(frames), List.of()));
            row.add(added);
            long latestEnd = endsByStart.isEmpty() ? 0 : endsByStart.lastEntry().getValue();
            endsByStart.put(section.startNanos(), Math.max(latestEnd, section.endNanos()));
        }
        for (Row row : rows(
                collections,
                type -> new DerivedType(
                        "nativescope.DelayedCollection",
                        "Delayed Collection",
                        type,
                        field -> false,
                        List.of(PLACE, SYMBOL)))) {
            ItemEvent collection = row.event();
            Map.Entry<Long, Long> section = endsByStart.floorEntry(collection.startNanos());
            // One that has ended while the section went on did not wait for it.
            if (section != null
                    && collection.startNanos()
                            <= section.getValue() + DELAYED_NANOS + (section.getValue() - section.getKey()) / 10
                    && collection.endNanos() >= section.getValue() - DELAYED_NANOS) {
                row.add(Map.of(
                        PLACE,
                        "Collections that waited for a section",
                        SYMBOL,
                        JdkEvents.describeCollection(collection)));
            }
        }
    }

    /** One event for each stack of each finding, at the time of the agent's last event. */
    private void addFindings() {
        recorded.stream()
                .filter(items -> items.getType().getIdentifier().matches("nativescope.(Snapshot|Crash)"))
                .flatMap(PageEvents::eventsOf)
                .max(Comparator.comparingLong(ItemEvent::startNanos))
                .ifPresent(this::addFindings);
    }

    private void addFindings(ItemEvent last) {
        DerivedType rows = new DerivedType(
                "nativescope.Finding",
                "Finding",
                ItemToolkit.getItemType(last.item()),
                field -> false,
                List.of(STACK, PLACE, JVM, SINCE, RULE, FINDING, PART, FACTS, COUNT, BYTES));
        List<Finding> findings = analysis.report(Thresholds.DEFAULT).findings();
        Places apart = new Places(findings.stream().map(Finding::leading).toList());
        for (Finding finding : findings) {
            List<LabelledStack> parts =
                    finding.stacks().isEmpty() ? List.of(new LabelledStack("", finding.stack())) : finding.stacks();
            for (LabelledStack part : parts) {
                boolean isOwn = part == parts.get(0);
                Map<Field, Object> added = new HashMap<>(Map.of(
                        RULE,
                        finding.rule().id(),
                        FINDING,
                        finding.severity() + " " + finding.summary(),
                        PLACE,
                        isOwn ? apart.of(part.stack()) : places.of(part.stack()),
                        PART,
                        part.label().isEmpty() ? "the fault" : part.label(),
                        FACTS,
                        isOwn ? String.join("; ", finding.facts()) : "",
                        COUNT,
                        number(isOwn ? finding.count() : 0),
                        BYTES,
                        bytes(isOwn && finding.details().get("bytes") instanceof Long held ? held : 0)));
                added.put(STACK, stacks.of(part.stack(), isOwn ? finding.nativeStack() : part.nativeStack()));
                added.put(
                        JVM,
                        finding.owners().stream()
                                .map(owner -> owner.jvm().nameWithLabels())
                                .collect(Collectors.joining(", ")));
                finding.since()
                        .ifPresent(since -> added.put(SINCE, UnitLookup.EPOCH_MS.quantity(since.toEpochMilli())));
                rows.add(last.item(), added);
            }
        }
        types.add(rows);
    }

    private static IQuantity number(long value) {
        return UnitLookup.NUMBER_UNITY.quantity(value);
    }

    private static IQuantity bytes(long value) {
        return UnitLookup.BYTE.quantity(value);
    }
}
