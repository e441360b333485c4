package io.nativescope.malloc;

import java.util.ArrayList;
import java.util.List;

/** The sum of some rows of a census. */
final class Blocks {
    final List<CensusRow> rows = new ArrayList<>(2);
    long count;
    long bytes;
    long footprint;
    long inArenas;
    long samples;
    long calls;
    long oldestSeconds;
    long lostBlocks;
    long lostBytes;
    long losses;
    long losingCalls;
    boolean collectable;
    boolean freesUnseen;

    void add(CensusRow row) {
        rows.add(row);
        count += row.blocks();
        bytes += row.bytes();
        footprint += row.footprint();
        inArenas += row.inArenas();
        samples += row.samples();
        // One call may allocate with several native stacks, so the rows' calls do not add up.
        calls = Math.max(calls, row.calls());
        losingCalls = Math.max(losingCalls, row.losingCalls());
        oldestSeconds = Math.max(oldestSeconds, row.oldestSeconds());
        lostBlocks += row.lostBlocks();
        lostBytes += row.lostBytes();
        losses += row.losses();
        collectable |= row.collectable();
        freesUnseen |= row.freesUnseen();
    }

    void add(Blocks others) {
        others.rows.forEach(this::add);
    }

    CensusRow first() {
        return rows.get(0);
    }

    /** Takes a census, which the caller ends. Returns the blocks of each Java stack and library: the lost first, and then the largest. */
    static List<Blocks> bySite() {
        List<Blocks> all = new ArrayList<>();
        Blocks last = null;
        for (int i = 0, rows = MallocHooks.takeCensus(); i < rows; i++) {
            CensusRow row = CensusRow.of(MallocHooks.censusRow(i));
            if (row.samples() > 0) {
                if (last == null || !row.hasSiteOf(last.first())) {
                    last = new Blocks();
                    all.add(last);
                }
                last.add(row);
            }
        }
        all.sort((a, b) ->
                a.lostBytes != b.lostBytes ? Long.compare(b.lostBytes, a.lostBytes) : Long.compare(b.bytes, a.bytes));
        return all;
    }
}
