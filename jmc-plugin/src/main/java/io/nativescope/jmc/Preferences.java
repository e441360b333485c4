package io.nativescope.jmc;

import io.nativescope.analysis.Thresholds;
import java.time.Duration;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.common.util.IPreferenceValueProvider;
import org.openjdk.jmc.common.util.TypedPreference;

/** The analysis's {@link Thresholds}, as Mission Control's preferences. */
final class Preferences {
    static final TypedPreference<IQuantity> MIN_GROWTH = number(
            "minGrowth",
            "Least growth",
            "The least rise in a site's live count that can be called a leak",
            Thresholds.DEFAULT.minGrowth());
    static final TypedPreference<IQuantity> MIN_REFERENCES = number(
            "minReferences",
            "Least global references",
            "How many references from one site are a pile and not a cache",
            Thresholds.DEFAULT.minReferences());
    static final TypedPreference<IQuantity> SECTION_INFO = span(
            "sectionInfo",
            "Critical section, info",
            "How long a section must last to be listed",
            Thresholds.DEFAULT.sectionInfo());
    static final TypedPreference<IQuantity> SECTION_WARNING = span(
            "sectionWarning",
            "Critical section, warning",
            "How long a section must last to be a warning, under a collector that has to wait",
            Thresholds.DEFAULT.sectionWarning());

    static final TypedPreference<IQuantity> STALL = span(
            "stall", "MPI stall", "How long a blocking wait must last to be a warning", Thresholds.DEFAULT.stall());

    static final TypedPreference<IQuantity> MEMORY_GROWTH = new TypedPreference<>(
            "nativescope.memoryGrowth",
            "Least memory growth",
            "The least rise in the heap or the process that can be called growth",
            UnitLookup.MEMORY,
            UnitLookup.BYTE.quantity(Thresholds.DEFAULT.memoryGrowth()));
    static final TypedPreference<IQuantity> MEMORY_TIME = span(
            "memoryTime",
            "Least time of memory growth",
            "How long the heap or the process must keep growing",
            Thresholds.DEFAULT.memoryTime());

    private Preferences() {}

    static Thresholds thresholds(IPreferenceValueProvider values) {
        return new Thresholds(
                values.getPreferenceValue(MIN_GROWTH).longValue(),
                values.getPreferenceValue(MIN_REFERENCES).longValue(),
                duration(values.getPreferenceValue(SECTION_INFO)),
                duration(values.getPreferenceValue(SECTION_WARNING)),
                duration(values.getPreferenceValue(STALL)),
                values.getPreferenceValue(MEMORY_GROWTH).clampedLongValueIn(UnitLookup.BYTE),
                duration(values.getPreferenceValue(MEMORY_TIME)));
    }

    private static Duration duration(IQuantity span) {
        return Duration.ofNanos(span.clampedLongValueIn(UnitLookup.NANOSECOND));
    }

    private static TypedPreference<IQuantity> number(String id, String name, String description, long value) {
        return new TypedPreference<>(
                "nativescope." + id, name, description, UnitLookup.NUMBER, UnitLookup.NUMBER_UNITY.quantity(value));
    }

    private static TypedPreference<IQuantity> span(String id, String name, String description, Duration value) {
        return new TypedPreference<>(
                "nativescope." + id,
                name,
                description,
                UnitLookup.TIMESPAN,
                UnitLookup.MILLISECOND.quantity(value.toMillis()));
    }
}
