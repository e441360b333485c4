package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.trend.Series;
import io.nativescope.terms.Frame;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Where the threads were started that have not ended. It knows only those that began during the recording. */
public final class ThreadStarts {
    private record Start(long time, Stack stack) {}

    private final Map<Long, Start> unended = new HashMap<>();
    private final Set<Long> endedFirst = new HashSet<>();

    /** Events come in no order, so a thread's end may come before its start. */
    public ThreadStarts(Router router) {
        router.on(JdkEvents.ThreadStart.class, event -> {
                    if (!endedFirst.remove(event.thread())) {
                        unended.put(
                                event.thread(),
                                new Start(event.time(), event.stackTrace().get()));
                    }
                })
                .on(JdkEvents.ThreadEnd.class, event -> {
                    if (unended.remove(event.thread()) == null) {
                        endedFirst.add(event.thread());
                    }
                });
    }

    /** Those that began since a time, by the user's part of their stacks, the most first. */
    public List<Ranking.Row<List<Frame>>> bySite(long since) {
        Ranking<List<Frame>> sites = new Ranking<>();
        unended.values().stream()
                .filter(start -> start.time() >= since)
                .map(Start::stack)
                .filter(stack -> !stack.frames().isEmpty() && !stack.isRecorders())
                .forEach(stack -> sites.add(stack.usersPart(), 1, stack));
        return sites.rows();
    }

    /** When the threads of one such site were started, as their number over time. A pool's are left out, as it may have a maximum. */
    public Series unpooledOf(List<Frame> site) {
        long[] times = unended.values().stream()
                .filter(start -> start.stack().usersPart().equals(site)
                        && start.stack().frames().stream()
                                .noneMatch(frame -> frame.method().equals("addWorker")))
                .mapToLong(Start::time)
                .sorted()
                .toArray();
        Series threads = new Series();
        IntStream.range(0, times.length).forEach(i -> threads.add(times[i], i + 1));
        return threads;
    }
}
