package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Event;
import io.nativescope.analysis.Ranking;
import io.nativescope.analysis.Stack;
import io.nativescope.analysis.Words;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The time that threads lost waiting for monitors and locks. */
public final class Locks implements Subject {
    private static final Pattern LOCK = Pattern.compile("java\\.util\\.concurrent\\.locks\\.(\\w+Lock)\\b.*");
    private static final String NOTE =
            "Only waits above the recording's threshold, 20 ms by default, and only once they have ended.";

    private final Ranking<String> byMonitor = new Ranking<>();
    private final Ranking<String> bySite = new Ranking<>();

    @Override
    public Set<String> events() {
        return Set.of("jdk.JavaMonitorEnter", "jdk.ThreadPark");
    }

    @Override
    public void accept(Event event) {
        // A thread that parks on anything but a lock is idle, and loses no time.
        Matcher lock = LOCK.matcher(event.text("parkedClass"));
        String monitor = lock.matches() ? lock.group(1) : Words.type(event.text("monitorClass"));
        if (!monitor.isEmpty()) {
            Stack stack = Stack.of(event.stack());
            byMonitor.add(monitor, event.nanos("duration"), stack);
            bySite.add(monitor + " at " + Table.siteOrRecorder(stack), event.nanos("duration"), stack);
        }
    }

    @Override
    public List<Table> tables(Analysis analysis) {
        return List.of(
                new Table(
                        "locks",
                        "Time lost, by monitor class",
                        "nanoseconds",
                        "waits",
                        false,
                        "",
                        byMonitor.total(),
                        Table.rows(byMonitor)),
                new Table(
                        "lock-sites",
                        "Time lost, by site",
                        "nanoseconds",
                        "waits",
                        false,
                        NOTE,
                        bySite.total(),
                        Table.rows(bySite)));
    }
}
