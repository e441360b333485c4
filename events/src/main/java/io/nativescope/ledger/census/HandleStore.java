package io.nativescope.ledger.census;

/** A place where live handles of one kind are kept. */
public interface HandleStore {
    /** How many are live. This is asked every second, so it must be quick. */
    long live();

    /** Tells the census of each live handle, and of the totals. */
    void count(Census census);
}
