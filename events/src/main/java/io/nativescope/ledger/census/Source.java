package io.nativescope.ledger.census;

/** Live things of one kind whose records are not in the ledger's table, because the C library has them. */
public interface Source {
    /** How many are live. This is asked every second, so it must be quick. */
    long live();

    /** Tells the census of them. */
    void count(Census census);
}
