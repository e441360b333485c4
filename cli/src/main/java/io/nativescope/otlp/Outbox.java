package io.nativescope.otlp;

import io.nativescope.watch.Notice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What the collector has yet to hear. What is still so is made anew each time that it is due, and only the past has to wait. */
final class Outbox {
    static final int MOST_WAITING = 500;
    static final int BATCH = 50;

    /** So that a search of the last minutes finds what is open, with its latest count. */
    static final long REPEAT_MILLIS = TimeUnit.MINUTES.toMillis(10);

    /** A notice that still holds. */
    private static final class Open {
        private Notice notice;
        private long due;
        private boolean wasHeard;
    }

    /** Some entries, and what to do once the collector has them. */
    record Batch(List<Entry> entries, Runnable delivered) {}

    private final Map<List<Object>, Open> open = new LinkedHashMap<>();
    private final List<Entry> past = new ArrayList<>();

    synchronized void update(Map<List<Object>, Notice> notices, long now) {
        open.forEach((key, was) -> {
            if (!notices.containsKey(key) && was.notice.sort() != Notice.Sort.DEATH) {
                if (!was.wasHeard) {
                    keep(Entry.of(was.notice, now));
                }
                keep(Entry.ofEnd(was.notice, now));
            }
        });
        open.keySet().retainAll(notices.keySet());
        notices.forEach((key, notice) -> {
            if (!open.containsKey(key) && notice.sort() == Notice.Sort.DEATH) {
                keep(Entry.of(notice, now));
            }
            open.computeIfAbsent(key, any -> new Open()).notice = notice;
        });
    }

    /** The oldest make room, and deaths last of all. */
    private void keep(Entry entry) {
        past.add(entry);
        if (past.size() > MOST_WAITING) {
            past.remove(past.stream()
                    .filter(old -> old.sort() != Notice.Sort.DEATH)
                    .findFirst()
                    .orElse(past.get(0)));
        }
    }

    /** A collector that has gone away may have lost what it had heard. */
    synchronized void repeatOpen() {
        open.values().forEach(each -> each.due = 0);
    }

    /** It is empty if nothing is due. A death is told only once, since each would count as one. */
    synchronized Batch next(long now) {
        List<Entry> waiting = past.stream().limit(BATCH).toList();
        List<Open> due = open.values().stream()
                .filter(each -> each.due <= now && each.notice.sort() != Notice.Sort.DEATH)
                .limit(BATCH - waiting.size())
                .toList();
        return new Batch(
                Stream.concat(waiting.stream(), due.stream().map(each -> Entry.of(each.notice, now)))
                        .toList(),
                () -> delivered(waiting, due, now));
    }

    private synchronized void delivered(List<Entry> waiting, List<Open> due, long time) {
        waiting.forEach(past::remove);
        due.forEach(each -> {
            each.due = time + REPEAT_MILLIS;
            each.wasHeard = true;
        });
    }
}
