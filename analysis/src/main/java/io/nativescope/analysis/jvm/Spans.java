package io.nativescope.analysis.jvm;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Keeps the longest of some events. */
final class Spans {
    private static final int KEPT = 200;

    private final Queue<Timeline.Span> shortestFirst = new PriorityQueue<>(Comparator.comparing(Timeline.Span::length));

    void add(String label, long start, Duration length) {
        if (shortestFirst.size() < KEPT || length.compareTo(shortestFirst.peek().length()) > 0) {
            shortestFirst.add(new Timeline.Span(label, start, length));
        }
        if (shortestFirst.size() > KEPT) {
            shortestFirst.remove();
        }
    }

    List<Timeline.Span> inOrder() {
        return shortestFirst.stream()
                .sorted(Comparator.comparing(Timeline.Span::start))
                .toList();
    }
}
