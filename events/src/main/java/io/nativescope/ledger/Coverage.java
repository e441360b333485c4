package io.nativescope.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What is watched and what is not. Seeing nothing is not the same as clean, so every report shows this. */
public final class Coverage {
    /** From best to worst. */
    public enum Status {
        WATCHED,
        PARTLY_WATCHED,
        /** A native library whose handles no probe describes. */
        NO_PROBE,
        NOT_WATCHED,
        DROPPED,
        /** The agent meant to watch it and could not, so a report without findings proves nothing. */
        FAILED
    }

    /**
     * One subject's state.
     *
     * @param unmatched whether all that is wrong is that a probe's lines have matched no method
     */
    public record Entry(Status status, String detail, boolean unmatched) {
        Entry orWorse(Entry later) {
            return status.compareTo(later.status) > 0 ? this : later;
        }
    }

    private final Map<String, Entry> lasting = new ConcurrentHashMap<>();
    private final Map<String, Entry> forNow = new ConcurrentHashMap<>();

    /** Records a subject's status, unless a worse one is known. */
    public void set(String subject, Status status, String detail) {
        Entry entry = new Entry(status, detail, false);
        lasting.merge(
                subject,
                entry,
                (known, later) -> known.status == status && known.detail.equals(detail) ? known : known.orWorse(later));
    }

    /** Records a state that the next such call replaces, even with a better one. */
    public void setForNow(String subject, Entry entry) {
        forNow.put(subject, entry);
    }

    /** Each subject's state. An entry that has not been set again is the same object as last time. */
    public Map<String, Entry> entries() {
        Map<String, Entry> entries = new HashMap<>(lasting);
        forNow.forEach((subject, entry) -> entries.merge(subject, entry, (known, passing) -> passing.orWorse(known)));
        return Map.copyOf(entries);
    }
}
