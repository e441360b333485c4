package io.nativescope.ledger.uses;

/** Who has used one handle. A handle passes from thread to thread in order, so this takes no lock. */
public final class Trail {
    final long key;
    final String kind;
    private Use last;
    /** The application's use that took a reference, and has not given it back. */
    private Use retained;

    private boolean isOver;

    /** Its id is kept with every bit flipped, as in its record. */
    Trail(long id, String kind) {
        key = ~id;
        this.kind = kind;
    }

    /** Null if none has been seen. */
    public Use last() {
        return last;
    }

    /** The handle has been closed, and its id may be given out again. */
    public void end() {
        isOver = true;
    }

    boolean isOver() {
        return isOver;
    }

    /** What a library does with a handle takes no blame from whoever it has been given to. */
    void touch(Use use, int references) {
        if (use.user().isEmpty()) {
            last = last == null ? use : last;
        } else if (references >= 0) {
            last = use;
            retained = references > 0 ? use : retained;
        } else if (retained != null && !retained.user().equals(use.user())) {
            // This user has done its part, and an earlier one has not.
            last = retained;
        } else {
            retained = null;
            last = last == null ? use : last;
        }
    }

    /** Whoever has passed it on is rid of it, unless they have kept a reference. */
    public void giveTo(Use receiver) {
        last = receiver.user().isEmpty() && retained != null ? retained : receiver;
    }
}
