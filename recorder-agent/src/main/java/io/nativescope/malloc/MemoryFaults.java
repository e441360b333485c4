package io.nativescope.malloc;

import io.nativescope.events.HandleMisuseEvent;
import io.nativescope.events.MemoryCorruptionEvent;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.EarlierCalls;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.sites.Site;
import io.nativescope.recording.Flusher;
import io.nativescope.terms.KindTraits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Records the stray writes and the wrong frees that the hooks find in check mode. The thread at fault waits for that. */
final class MemoryFaults implements SnapshotWriter {
    static final String SUBJECT = "stray writes";

    private static final KindTraits TRAITS = KindTraits.of(KindTraits.Family.BLOCK);

    /** No probe describes this kind, so the blame passes over whichever library was called. */
    private static final String KIND = "malloc";

    /** In the order of MemoryProblem in faults.h. */
    enum Problem {
        FREED_TWICE("freed twice"),
        FREED_DIRECT_BUFFER("freed though a direct buffer owns it"),
        FREED_WHAT_NEW_MADE("gave free what new had made"),
        WROTE_BEFORE_BLOCK("wrote before the start of a block"),
        WROTE_PAST_BLOCK("wrote past the end of a block"),
        WROTE_PAST_FENCE(WROTE_PAST_BLOCK.words),
        WROTE_AFTER_FREE("wrote to a block after its free"),
        WROTE_AFTER_RELEASE("wrote to an array's elements after their release");

        final String words;

        Problem(String words) {
            this.words = words;
        }
    }

    /** In the order of Moment in faults.h. */
    enum Moment {
        AT_CULPRITS_FREE,
        AT_CULPRITS_RETURN,
        AT_A_LATER_FREE,
        LATER
    }

    /** Either may be 0. */
    record Stacks(long java, long trace) {
        StackTraceElement[] frames() {
            return BlockSites.frames(java, trace);
        }
    }

    /**
     * MemoryFault in faults.h.
     *
     * @param byCleaner whether a direct buffer's cleaner made one of the frees
     */
    record Row(
            long address,
            Problem problem,
            Moment moment,
            Stacks culprit,
            Stacks allocated,
            Stacks freed,
            long size,
            long distance,
            long count,
            boolean byCleaner) {
        static Row of(long[] fields) {
            return new Row(
                    fields[0],
                    Problem.values()[(int) fields[1]],
                    Moment.values()[(int) fields[2]],
                    new Stacks(fields[3], fields[4]),
                    new Stacks(fields[5], fields[6]),
                    new Stacks(fields[7], fields[8]),
                    fields[9],
                    fields[10],
                    fields[11],
                    fields[12] != 0);
        }

        boolean hasCulprit() {
            return moment == Moment.AT_CULPRITS_FREE || moment == Moment.AT_CULPRITS_RETURN;
        }

        boolean isMisuse() {
            return problem == Problem.FREED_TWICE || problem == Problem.FREED_DIRECT_BUFFER;
        }
    }

    private final Ledger ledger;
    private final Flusher flusher;
    private final Map<Long, Long> counted = new HashMap<>();
    private Site rest;

    /** The newest row whose thread has been let go. */
    private long released;

    MemoryFaults(Ledger ledger, Flusher flusher) {
        this.ledger = ledger;
        this.flusher = flusher;
    }

    /** Call once a second. */
    void review() {
        MallocHooks.sweep(false);
        List<Row> rows = rows();
        if (!rows.isEmpty() && rows.get(0).address() != released) {
            released = rows.get(0).address();
            write(false);
            flusher.flush();
            rows.forEach(row -> MallocHooks.markRecorded(row.address()));
        }
    }

    /** Counts what a test has damaged. One that has called no native code does not wait for an inspection. */
    void endTest() {
        if (MallocHooks.hasCalled()) {
            MallocHooks.sweep(true);
        }
        write(false);
    }

    /** Inspects every block, and counts what that finds. */
    @Override
    public void finish() {
        MallocHooks.sweep(true);
        write(false);
    }

    @Override
    public synchronized void write(boolean all) {
        for (Row row : rows()) {
            long more = row.count() - counted.getOrDefault(row.address(), 0L);
            // A cleaner's second free only follows from an earlier fault.
            if (more > 0 && !(row.isMisuse() && row.byCleaner())) {
                counted.put(row.address(), row.count());
                add(row, more);
            }
        }
        if (MallocHooks.leftOutFences()) {
            ledger.coverage.set(
                    SUBJECT,
                    Status.PARTLY_WATCHED,
                    "so many blocks were live that only a sample of the later ones had a fence");
        } else if (!MallocHooks.namesCalls()) {
            ledger.coverage.set(SUBJECT, Status.PARTLY_WATCHED, "they are found, but not always with their call");
        }
    }

    /** Where the call is not known, the allocation stands for it. An array's elements have only their release. */
    private void add(Row row, long count) {
        Stacks lead = row.hasCulprit() ? row.culprit() : row.allocated().trace() != 0 ? row.allocated() : row.freed();
        EarlierCalls earlier = new EarlierCalls(
                "",
                KIND,
                step(row.freed()),
                step(row.allocated()),
                row.hasCulprit() ? NativeStacks.text(lead.trace()) : "");
        ledger.faults.add(
                row.isMisuse() ? HandleMisuseEvent::new : MemoryCorruptionEvent::new,
                site(lead),
                row.problem().words + (row.hasCulprit() ? "" : ", in an unknown call"),
                row.isMisuse() ? "" : detail(row),
                count,
                earlier);
    }

    private static String detail(Row row) {
        String block = noun(row) + " of " + bytes(row.size());
        String where = switch (row.problem()) {
            case WROTE_PAST_BLOCK -> bytes(row.distance()) + " past " + block;
            case WROTE_PAST_FENCE -> "at least " + bytes(row.distance()) + " past " + block;
            case WROTE_BEFORE_BLOCK -> "just before " + block;
            default -> row.distance() < 0 ? block : "at offset " + row.distance() + " of " + block;
        };
        return where
                + switch (row.moment()) {
                    case AT_CULPRITS_FREE ->
                        row.problem() == Problem.FREED_WHAT_NEW_MADE ? "" : ", found as the call freed it";
                    case AT_CULPRITS_RETURN -> ", found as the call returned";
                    case AT_A_LATER_FREE -> ", found as it was freed";
                    case LATER -> ", found between calls";
                };
    }

    private static String noun(Row row) {
        List<String> makers = Stream.of(row.allocated().frames())
                .limit(6)
                .map(StackTraceElement::getClassName)
                .toList();
        return row.problem() == Problem.WROTE_AFTER_RELEASE
                ? "an array"
                : makers.contains("java.nio.DirectByteBuffer")
                        ? "a direct buffer"
                        : makers.stream().anyMatch(type -> type.startsWith("jdk.internal.foreign."))
                                ? "a segment"
                                : "a block";
    }

    private static String bytes(long count) {
        return count + (count == 1 ? " byte" : " bytes");
    }

    private EarlierCalls.Step step(Stacks stacks) {
        return new EarlierCalls.Step(stacks.java() == 0 ? null : site(stacks), "", NativeStacks.text(stacks.trace()));
    }

    private Site site(Stacks stacks) {
        rest = rest != null ? rest : ledger.sites.stackless(KIND, TRAITS, null);
        return ledger.sites.ofRecent(stacks.frames(), rest);
    }

    private static List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (long[] fields = MallocHooks.fault(0); fields.length > 0; fields = MallocHooks.fault(fields[0])) {
            rows.add(Row.of(fields));
        }
        return rows;
    }
}
