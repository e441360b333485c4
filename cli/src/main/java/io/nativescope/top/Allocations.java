package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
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

    private final By by;
    private final Samples samples = new Samples();
    private final Samples details = new Samples();

    public Allocations(By by) {
        this.by = by;
    }

    @Override
    public void listen(Router router) {
        router.on(
                        JdkEvents.ObjectAllocationSample.class,
                        event -> samples.add(
                                event.weight(),
                                event.objectClass(),
                                event.eventThread(),
                                event.stackTrace().get()))
                .on(
                        JdkEvents.ObjectAllocationInNewTLAB.class,
                        event -> details.add(
                                event.tlabSize(),
                                event.objectClass(),
                                event.eventThread(),
                                event.stackTrace().get()))
                .on(
                        JdkEvents.ObjectAllocationOutsideTLAB.class,
                        event -> details.add(
                                event.allocationSize(),
                                event.objectClass(),
                                event.eventThread(),
                                event.stackTrace().get()));
    }

    private final class Samples {
        private final ByLine byLine = new ByLine();
        private final Ranking<String> byName = new Ranking<>();

        void add(long bytes, String type, String thread, Stack stack) {
            switch (by) {
                case SITE -> byLine.add("", bytes, stack);
                case TYPE -> byName.add(Words.type(type), bytes, stack);
                case THREAD -> byName.add(thread, bytes, stack);
            }
        }

        Ranking<String> ranking(Analysis analysis) {
            return by == By.SITE ? byLine.ranking(analysis) : byName;
        }
    }

    @Override
    public List<Table> tables(Analysis analysis) {
        Ranking<String> sampled = samples.ranking(analysis);
        Ranking<String> detailed = details.ranking(analysis);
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
                analysis,
                tables,
                "large",
                "Single allocations of 1 MB or more",
                "Only those that needed a collection, unless detailed recording was on.",
                accounts.stream().flatMap(account -> account.large().stream()));
        add(
                analysis,
                tables,
                "out-of-memory",
                "Allocations that ended in OutOfMemoryError",
                "",
                accounts.stream().flatMap(account -> account.failures().stream()));
        return tables;
    }

    private static void add(
            Analysis analysis,
            List<Table> tables,
            String id,
            String title,
            String note,
            Stream<MemoryAccount.Allocation> allocations) {
        List<Table.Row> rows = allocations
                .collect(Collectors.groupingBy(
                        each -> each.what() + " at " + Table.site(analysis.owned(each.stack())),
                        TreeMap::new,
                        Collectors.toList()))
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
