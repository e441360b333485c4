package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Event;
import io.nativescope.analysis.MemoryAccount;
import io.nativescope.analysis.Ranking;
import io.nativescope.analysis.Stack;
import io.nativescope.analysis.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What was allocated in the heap, and the allocations that stand out. */
public final class Allocations implements Subject {
    /** What to group by. */
    public enum By {
        SITE,
        TYPE,
        THREAD;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final Map<String, String> WEIGHTS = Map.of(
            "jdk.ObjectAllocationSample", "weight",
            "jdk.ObjectAllocationInNewTLAB", "tlabSize",
            "jdk.ObjectAllocationOutsideTLAB", "allocationSize");

    private final By by;
    private final Ranking<String> sampled = new Ranking<>();
    private final Ranking<String> detailed = new Ranking<>();

    public Allocations(By by) {
        this.by = by;
    }

    @Override
    public Set<String> events() {
        return WEIGHTS.keySet();
    }

    @Override
    public void accept(Event event) {
        Stack stack = Stack.of(event.stack());
        String label = switch (by) {
            case SITE -> Table.siteOrRecorder(stack);
            case TYPE -> Words.type(event.text("objectClass"));
            case THREAD -> event.text("eventThread");
        };
        (event.type().endsWith("TLAB") ? detailed : sampled).add(label, event.number(WEIGHTS.get(event.type())), stack);
    }

    @Override
    public List<Table> tables(Analysis analysis) {
        List<Table> tables = new ArrayList<>();
        tables.add(new Table(
                "alloc",
                "Allocation by " + by,
                "bytes",
                "samples",
                true,
                "Sampled: each sample stands for all that its thread allocated since the last.",
                sampled.total(),
                Table.rows(sampled)));
        if (detailed.total() > 0) {
            tables.add(new Table(
                    "alloc-detailed",
                    "Allocation by " + by + ", while detailed recording was on",
                    "bytes",
                    "samples",
                    true,
                    "Sampled: there is one sample for each allocation buffer, and each object outside one.",
                    detailed.total(),
                    Table.rows(detailed)));
        }
        List<MemoryAccount> accounts = analysis.accounts();
        add(
                tables,
                "large",
                "Single allocations of 1 MB or more",
                "Only those that needed a collection, unless detailed recording was on.",
                accounts.stream().flatMap(account -> account.large().stream()));
        add(
                tables,
                "out-of-memory",
                "Allocations that ended in OutOfMemoryError",
                "",
                accounts.stream().flatMap(account -> account.failures().stream()));
        return tables;
    }

    private static void add(
            List<Table> tables, String id, String title, String note, Stream<MemoryAccount.Allocation> allocations) {
        List<Table.Row> rows = allocations
                .collect(Collectors.groupingBy(
                        each -> each.what() + " at " + Table.site(each.stack()), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(alike -> new Table.Row(
                        alike.getKey(),
                        alike.getValue().get(0).bytes(),
                        alike.getValue().size(),
                        alike.getValue().get(0).stack()))
                .sorted(Comparator.comparingLong(row -> -row.value()))
                .toList();
        if (!rows.isEmpty()) {
            tables.add(new Table(
                    id,
                    title,
                    "bytes",
                    "times",
                    false,
                    note,
                    rows.stream().mapToLong(Table.Row::value).sum(),
                    rows));
        }
    }
}
