package io.nativescope.malloc;

import io.nativescope.events.BlockSnapshotEvent;
import io.nativescope.ledger.census.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The sum of some rows of a census. */
final class Blocks {
    final List<CensusRow> rows = new ArrayList<>(2);
    final BlockSnapshotEvent sums = new BlockSnapshotEvent();
    long count;
    long inArenas;
    boolean freesUnseen;
    private double variance;

    void add(CensusRow row) {
        rows.add(row);
        count += row.blocks();
        inArenas += row.inArenas();
        freesUnseen |= row.freesUnseen();
        sums.bytes += row.bytes();
        sums.footprint += row.footprint();
        sums.samples += row.samples();
        variance += row.variance();
        sums.error = Math.round(1024 * Math.sqrt(variance));
        // One call may allocate with several native stacks, so the rows' calls do not add up.
        sums.calls = Math.max(sums.calls, row.calls());
        sums.losingCalls = Math.max(sums.losingCalls, row.losingCalls());
        sums.oldestAge = Math.max(sums.oldestAge, 1000 * row.oldestSeconds());
        sums.lostBlocks += row.lostBlocks();
        sums.lostBytes += row.lostBytes();
        sums.losses += row.losses();
        sums.callsMade = Math.max(sums.callsMade, row.callsMade());
        sums.collectable |= row.collectable();
        sums.releasable |= row.releasable();
        sums.arena |= row.sort() == Sort.ARENA || row.sort() == Sort.RESERVED;
    }

    void add(Blocks others) {
        others.rows.forEach(this::add);
    }

    /** How many of them are no estimate. One record is a whole pile of local references, and otherwise a single thing. */
    long known() {
        return first().sort() == Sort.LOCAL_REFERENCES ? count : sums.samples;
    }

    /** When the oldest was made, on the {@link Clock}. */
    long since() {
        return Math.max(1, Clock.now() - sums.oldestAge);
    }

    CensusRow first() {
        return rows.get(0);
    }

    /** Reads a census of so many rows, which the caller ends. Returns the blocks of each Java stack and library: the lost first, and then the largest. */
    static List<Blocks> bySite(int rows) {
        List<Blocks> all = new ArrayList<>();
        Blocks last = null;
        for (int i = 0; i < rows; i++) {
            CensusRow row = CensusRow.of(MallocHooks.censusRow(i));
            if (row.samples() > 0) {
                if (last == null || !row.hasSiteOf(last.first())) {
                    last = new Blocks();
                    all.add(last);
                }
                last.add(row);
            }
        }
        all.sort(Comparator.<Blocks>comparingLong(each -> -each.sums.lostBytes)
                .thenComparingLong(each -> -each.sums.bytes));
        return all;
    }
}
