package io.nativescope.junit;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.files.Suppressions;
import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Judges what tests have left, by the rules that judge a whole program. Each handle and each wrong call fails once. */
final class Leftovers {
    /** A site's live handles, or with a problem its wrong calls. */
    private record Key(Object site, Object problem) {}

    /** How many there were when a test last ended, and how many of those have failed one. */
    private static final Map<Key, Long> SEEN = new ConcurrentHashMap<>();

    private static final Map<Key, Long> JUDGED = new ConcurrentHashMap<>();

    private final List<PlainEvent> events;
    private final Map<Key, Long> counts = new HashMap<>();
    private final Map<Key, Long> fresh = new HashMap<>();

    /** With {@code all}, what earlier tests have put off counts too. */
    Leftovers(List<PlainEvent> left, boolean all) {
        events = new ArrayList<>();
        for (PlainEvent event : left) {
            Map<String, Object> fields = event.fields();
            boolean isCount = isCount(event);
            Key key = new Key(fields.get("siteId"), fields.get("problem"));
            long count = number(fields, "live") + number(fields, "late") + number(fields, "count");
            long more = count - (all ? JUDGED : SEEN).getOrDefault(key, 0L);
            if (isCount) {
                counts.put(key, count);
                fresh.put(key, Math.max(0, more));
                lowerTo(more, fields);
            }
            if (!isCount || more > 0) {
                events.add(event);
            }
        }
    }

    /** Whether an event counts handles or wrong calls. The others describe sites and kinds. */
    static boolean isCount(PlainEvent event) {
        return event.fields().containsKey("live") || isWrongCall(event);
    }

    static boolean isWrongCall(PlainEvent event) {
        return event.fields().containsKey("problem");
    }

    private static void lowerTo(long most, Map<String, Object> fields) {
        long late = Math.min(number(fields, "late"), Math.max(0, most - number(fields, "live")));
        fields.putAll(Map.of("count", most, "late", late, "confirmedLate", late));
        Stream.of("live", "confirmed", "lost", "forgotten")
                .forEach(name -> fields.put(name, Math.min(number(fields, name), most - late)));
    }

    private static long number(Map<String, Object> fields, String name) {
        return fields.get(name) instanceof Number number ? number.longValue() : 0;
    }

    /** The warnings that are not suppressed. What a class opens as it is initialised is meant to last. */
    List<Finding> warnings(Suppressions accepted) {
        if (fresh.values().stream().allMatch(more -> more == 0)) {
            return List.of();
        }
        return warnings(events, accepted);
    }

    /** The same for any events. */
    static List<Finding> warnings(List<PlainEvent> events, Suppressions accepted) {
        Object jvm = events.get(0).fields().get("jvm");
        Analysis analysis = new Analysis();
        try (Source source = analysis.source()) {
            source.accept(new PlainEvent(
                    AgentEvents.PREFIX + "Jvm", 0, Map.of("jvm", jvm, "mode", Mode.CHECK.toString(), "rank", -1)));
            events.forEach(source::accept);
            source.accept(new PlainEvent(AgentEvents.CHUNK_END, 0, Map.of("jvm", jvm, "ending", Ending.TEST.id())));
        }
        return analysis.report(Thresholds.DEFAULT).findings().stream()
                .filter(finding -> finding.severity() == Severity.WARNING
                        && accepted.match(finding).isEmpty())
                .filter(finding -> finding.rule().canCrash() || !finding.stack().isInInitialiser())
                .toList();
    }

    /** Makes sure that no later test fails for these. Leaks that are {@code putOff} are looked at again when their class ends. */
    void settle(boolean putOff) {
        SEEN.putAll(counts);
        fresh.forEach((key, more) -> JUDGED.merge(key, putOff && key.problem() == null ? 0 : more, Long::sum));
    }
}
