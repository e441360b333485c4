package io.nativescope.ledger.census;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the opens and closes of one kind's handles that have no record. Each thread writes to a cell that is chosen by its id,
 * with no atomic instruction.
 *
 * <p>The balance can drift: a handle may be closed twice, or end with another, and two threads that share a cell may lose a
 * count. So it is only a sign to look closely, and is believed as far as the records bear it out.
 */
public final class CallCounts {
    private static final int CELLS = 512;

    /** Enough to keep two threads' counts in different cache lines. */
    private static final int CELL_LONGS = 12;

    private static final int OPENED = 0;
    private static final int BALANCE = 1;

    /** The thread's latest open, flipped as in a record, and a bit for each method that has reported it. */
    private static final int LAST_ID = 2;

    private static final int LAST_METHODS = 3;

    /** Steps on by an irrational share of a turn, so that its high bits fall in no rhythm of calls. */
    private static final int WHEEL = 4;

    @Stable
    private final long[][] cells = new long[CELLS][];

    private final AtomicLong adjustment = new AtomicLong();
    private volatile long widestInterval;

    /**
     * Picks one open in {@code 2^shift} for a record, and counts the others. {@code method} has the bit of the method that reports
     * it, or is 0 if each report counts.
     */
    @ForceInline
    public boolean picks(int shift, long id, long method) {
        long[] cell = cell();
        if (isRepeat(cell, id, method)) {
            return false;
        }
        cell[WHEEL] += 0x9E3779B97F4A7C15L;
        if (cell[WHEEL] >>> Long.SIZE - shift == 0) {
            return true;
        }
        countOpen(cell, id, method);
        return false;
    }

    /** Whether this thread has just counted the same open in another method: one overload has called another. */
    public boolean isRepeat(long id, long method) {
        return isUsed() && isRepeat(cell(), id, method);
    }

    private static boolean isRepeat(long[] cell, long id, long method) {
        if (method == 0 || cell[LAST_METHODS] == 0 || cell[LAST_ID] != ~id || (cell[LAST_METHODS] & method) != 0) {
            return false;
        }
        cell[LAST_METHODS] |= method;
        return true;
    }

    public void countOpen(long id, long method) {
        countOpen(cell(), id, method);
    }

    private static void countOpen(long[] cell, long id, long method) {
        cell[OPENED]++;
        cell[BALANCE]++;
        cell[LAST_ID] = ~id;
        cell[LAST_METHODS] = method;
    }

    public void countClose() {
        long[] cell = cell();
        cell[BALANCE]--;
        cell[LAST_ID] = 0;
        cell[LAST_METHODS] = 0;
    }

    /** Whether this is the thread's latest open, and no close has come since. */
    public boolean isLatest(long id) {
        return cell()[LAST_ID] == ~id;
    }

    /** Changes the balance for what is neither an open nor a close. */
    public void adjust(long change) {
        rebase(change);
        if (change > 0) {
            markUsed(1);
        }
    }

    void rebase(long change) {
        adjustment.addAndGet(change);
    }

    /** Notes that from now on as few as one open in this many may get a record. */
    public void markUsed(long interval) {
        widestInterval = Math.max(widestInterval, interval);
    }

    long widestInterval() {
        return widestInterval;
    }

    /** Whether any live handle may lack a record. */
    public boolean isUsed() {
        return widestInterval > 0;
    }

    long opened() {
        return sum(OPENED);
    }

    /** The opens less the closes. */
    long balance() {
        return sum(BALANCE) + adjustment.get();
    }

    private long sum(int place) {
        long sum = 0;
        for (long[] cell : cells) {
            sum += cell == null ? 0 : cell[place];
        }
        return sum;
    }

    private long[] cell() {
        int index = (int) Thread.currentThread().getId() & CELLS - 1;
        long[] cell = cells[index];
        return cell != null ? cell : makeCell(index);
    }

    @DontInline
    private synchronized long[] makeCell(int index) {
        if (cells[index] == null) {
            cells[index] = new long[CELL_LONGS];
        }
        return cells[index];
    }
}
