package io.nativescope.malloc;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.events.HandleMisuseEvent;
import io.nativescope.ledger.EarlierCalls;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.sites.Site;
import io.nativescope.recording.Flusher;
import io.nativescope.terms.KindTraits;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records the wrong frees that the hooks find in check mode. The thread that makes a place's first one waits for that. */
final class WrongFrees implements SnapshotWriter {
    private static final KindTraits TRAITS = KindTraits.of(KindTraits.Family.BLOCK);

    /** In the order of FreeProblem in frees.h. */
    private static final List<String> PROBLEMS = List.of("freed twice", "freed though a direct buffer owns it");

    /** No probe describes this kind, so the blame passes over whichever library was called. */
    private static final String KIND = "malloc";

    /**
     * WrongFree in frees.h.
     *
     * @param byCleaner whether a direct buffer's cleaner made one of the frees, which then only follows from an earlier fault
     */
    record Row(
            long address,
            int problem,
            long trace,
            long stack,
            long allocated,
            long firstFree,
            long count,
            boolean byCleaner) {
        static Row of(long[] fields) {
            return new Row(
                    fields[0], (int) fields[1], fields[2], fields[3], fields[4], fields[5], fields[6], fields[7] != 0);
        }
    }

    private final Ledger ledger;
    private final Flusher flusher;
    private final Map<Long, Long> counted = new HashMap<>();
    private Site rest;

    /** The newest row whose thread has been let go. */
    private long released;

    WrongFrees(Ledger ledger, Flusher flusher) {
        this.ledger = ledger;
        this.flusher = flusher;
    }

    /** Call once a second. */
    void review() {
        List<Row> rows = rows();
        if (!rows.isEmpty() && rows.get(0).address() != released) {
            released = rows.get(0).address();
            flusher.flush();
            rows.forEach(row -> MallocHooks.markRecorded(row.address()));
        }
    }

    @Override
    public synchronized void write(boolean all) {
        for (Row row : rows()) {
            long more = row.count() - counted.getOrDefault(row.address(), 0L);
            if (more > 0 && !row.byCleaner()) {
                counted.put(row.address(), row.count());
                String nativeStack = new String(MallocHooks.nativeStack(row.trace()), StandardCharsets.UTF_8);
                EarlierCalls earlier =
                        new EarlierCalls("", KIND, step(row.firstFree()), step(row.allocated()), nativeStack);
                ledger.faults.add(
                        HandleMisuseEvent::new, site(row.stack()), PROBLEMS.get(row.problem()), "", more, earlier);
            }
        }
    }

    private EarlierCalls.Step step(long stack) {
        return stack == 0 ? EarlierCalls.Step.UNKNOWN : new EarlierCalls.Step(site(stack), "");
    }

    private Site site(long stack) {
        rest = rest != null ? rest : ledger.sites.stackless(KIND, TRAITS, null);
        return stack == 0
                ? rest
                : ledger.sites.of(NativeLibrary.stack(MallocHooks.javaStack(stack, Integer.MAX_VALUE)), rest);
    }

    private static List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (long[] fields = MallocHooks.wrongFree(0); fields.length > 0; fields = MallocHooks.wrongFree(fields[0])) {
            rows.add(Row.of(fields));
        }
        return rows;
    }
}
