package io.nativescope.ledger;

import io.nativescope.events.CoverageEvent;
import java.util.HashMap;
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

    private record Entry(Status status, String detail) {
        Entry orWorse(Entry later) {
            return status.compareTo(later.status) > 0 ? this : later;
        }
    }

    private final Map<String, Entry> facts = new ConcurrentHashMap<>();
    private final Map<String, Entry> forNow = new ConcurrentHashMap<>();
    private final Map<String, Entry> written = new HashMap<>();

    /** Records a subject's status, unless a worse one is known. */
    public void set(String subject, Status status, String detail) {
        facts.merge(subject, new Entry(status, detail), Entry::orWorse);
    }

    /** Records a status that the next such call replaces, even with a better one. */
    public void setForNow(String subject, Status status, String detail) {
        forNow.put(subject, new Entry(status, detail));
    }

    void write(boolean all) {
        Map<String, Entry> entries = new HashMap<>(facts);
        forNow.forEach((subject, entry) -> entries.merge(subject, entry, (fact, passing) -> passing.orWorse(fact)));
        entries.forEach((subject, entry) -> {
            if (written.put(subject, entry) != entry || all) {
                CoverageEvent event = new CoverageEvent();
                event.subject = subject;
                event.status = entry.status.name().toLowerCase(Locale.ROOT).replace('_', '-');
                event.detail = entry.detail;
                event.commit();
            }
        });
    }
}
