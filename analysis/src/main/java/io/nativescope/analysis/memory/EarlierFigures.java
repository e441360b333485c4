package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.Past;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.analysis.trend.Series;
import java.util.HashMap;
import java.util.Map;

/** What the agent remembered of the memory account when the first chunk that is left began. */
final class EarlierFigures {
    private final Map<String, Latest<Past.History>> earliest = new HashMap<>();

    EarlierFigures(Router router) {
        router.on(
                Past.History.class,
                history -> earliest.computeIfAbsent(history.figure(), name -> new Latest<>())
                        .offer(-history.time(), history));
    }

    /** A figure over the JVM's whole life. */
    Series before(Series recorded, String figure) {
        return earliest.containsKey(figure)
                ? recorded.after(earliest.get(figure).value().buckets(true))
                : recorded;
    }
}
