package io.nativescope.analysis.event;

/** The stretch of time that a report is about, in milliseconds since the epoch. Both ends belong to it. */
public record Window(long from, long to) {
    public static final Window ALL = new Window(Long.MIN_VALUE, Long.MAX_VALUE);

    public boolean hasStart() {
        return from != ALL.from;
    }

    public boolean hasEnd() {
        return to != ALL.to;
    }

    public boolean contains(Event event) {
        // Reading the time of millions of samples takes long.
        return equals(ALL) || from <= event.time() && event.time() <= to;
    }
}
