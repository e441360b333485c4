package io.nativescope.jmc;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.rule.Thresholds;
import java.util.Comparator;
import java.util.Map;
import java.util.WeakHashMap;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemIterable;
import org.openjdk.jmc.common.item.IMemberAccessor;

/** Feeds a recording that JMC has loaded to the analysis. */
public final class Items {
    /** Every rule is handed the same items, so they are folded once. */
    private static final Map<IItemCollection, Analysis> FOLDED = new WeakHashMap<>();

    private Items() {}

    public static synchronized Report analyse(IItemCollection items, Thresholds thresholds) {
        return FOLDED.computeIfAbsent(items, Items::fold).report(thresholds);
    }

    static Analysis fold(IItemCollection items) {
        Analysis analysis = new Analysis();
        // JFR's own record of a crash names no JVM, so beside a crash log it could only blame another one.
        boolean hasCrashLog =
                items.stream().anyMatch(ofOneType -> type(ofOneType).equals(AgentEvents.CRASH));
        try (Source source = analysis.source()) {
            // Ours come first, so that the JDK's events and crash logs find their JVM.
            items.stream()
                    .filter(ofOneType -> analysis.wants(type(ofOneType)))
                    .filter(ofOneType -> !(hasCrashLog && type(ofOneType).equals("jdk.DumpReason")))
                    .sorted(Comparator.comparing(
                                    (IItemIterable ofOneType) -> type(ofOneType).startsWith(AgentEvents.CRASH))
                            .thenComparing(ofOneType -> !type(ofOneType).startsWith(AgentEvents.PREFIX)))
                    .forEach(ofOneType -> feed(ofOneType, source));
        }
        return analysis;
    }

    private static void feed(IItemIterable ofOneType, Source source) {
        Map<String, IMemberAccessor<?, IItem>> fields = ItemEvent.fields(ofOneType.getType());
        for (IItem item : ofOneType) {
            source.accept(new ItemEvent(type(ofOneType), fields, item));
        }
    }

    private static String type(IItemIterable ofOneType) {
        return withoutRandomEnd(ofOneType.getType().getIdentifier());
    }

    /** JMC adds one to the id of a type that a file lays out in two ways, as when it joins two releases' recordings. */
    static String withoutRandomEnd(String id) {
        return id.replaceFirst("\\p{XDigit}{8}(-\\p{XDigit}+){4}$", "");
    }
}
