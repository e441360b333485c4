package io.nativescope.junit;

import io.nativescope.analysis.event.PlainEvent;
import java.util.List;

/**
 * A stretch of a test or a class, by which the agent tells sites apart.
 *
 * @param test {@code Class#method}, or a class alone
 * @param id empty where only the runner or a stack has named the test
 */
record Part(String test, String id) {
    /** A stretch inside this one. */
    Part inner(String name) {
        return new Part(test, id + ' ' + name);
    }

    /** The test's whole run, of which this is a stretch. */
    Part whole() {
        return new Part(test, id.split(" ")[0]);
    }

    /** Those that an event's site may belong to. */
    static List<Part> of(PlainEvent event) {
        return ((List<?>) event.fields().getOrDefault("@parts", List.of()))
                .stream()
                        .map(part -> (List<?>) part)
                        .map(part -> new Part((String) part.get(0), (String) part.get(1)))
                        .toList();
    }
}
