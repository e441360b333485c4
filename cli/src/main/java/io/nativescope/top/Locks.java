package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The time that threads lost waiting for monitors and locks. */
public final class Locks implements Subject {
    private static final Pattern LOCK = Pattern.compile("java\\.util\\.concurrent\\.locks\\.(\\w+Lock)\\b.*");
    private static final String NOTE =
            "Only waits above the recording's threshold, 20 ms by default, and only once they have ended.";

    private final Ranking<String> byMonitor = new Ranking<>();
    private final ByLine byLine = new ByLine();

    @Override
    public void listen(Router router) {
        router.on(
                        JdkEvents.JavaMonitorEnter.class,
                        event -> add(Words.type(event.monitorClass()), event.duration(), event.stackTrace()))
                .on(JdkEvents.ThreadPark.class, event -> {
                    // A thread that parks on anything but a lock is idle, and loses no time.
                    Matcher lock = LOCK.matcher(event.parkedClass());
                    add(lock.matches() ? lock.group(1) : "", event.duration(), event.stackTrace());
                });
    }

    private void add(String monitor, Duration wait, Supplier<Stack> stackTrace) {
        if (!monitor.isEmpty()) {
            Stack stack = stackTrace.get();
            byMonitor.add(monitor, wait.toNanos(), stack);
            byLine.add(monitor + " at ", wait.toNanos(), stack);
        }
    }

    @Override
    public List<Table> tables(Analysis analysis) {
        Ranking<String> bySite = byLine.ranking(analysis);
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
