package io.nativescope.ledger;

import io.nativescope.events.CoverageEvent;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What is watched and what is not. Seeing nothing is not the same as clean, so every report shows this. */
public final class Coverage {
    /** From best to worst. */
    public enum Status {
        WATCHED,
        PARTLY_WATCHED,
        NOT_WATCHED,
        DROPPED
    }

    private static final class Entry {
        final Status status;
        final String detail;
        boolean written;

        Entry(Status status, String detail) {
            this.status = status;
            this.detail = detail;
        }
    }

    private final Map<String, Entry> entries = new ConcurrentHashMap<>();

    /** Records a subject's status, unless a worse one is known. */
    public void set(String subject, Status status, String detail) {
        entries.merge(subject, new Entry(status, detail), (old, now) -> old.status.compareTo(status) > 0 ? old : now);
    }

    void write(boolean all) {
        entries.forEach((subject, entry) -> {
            if (all || !entry.written) {
                entry.written = true;
                CoverageEvent event = new CoverageEvent();
                event.subject = subject;
                event.status = entry.status.name().toLowerCase(Locale.ROOT).replace('_', '-');
                event.detail = entry.detail;
                event.commit();
            }
        });
    }
}
