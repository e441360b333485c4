package io.nativescope.jmc;

import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import java.util.Locale;
import java.util.regex.Pattern;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.LinearUnit;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.common.util.IPreferenceValueProvider;
import org.openjdk.jmc.common.util.TypedPreference;

/** The rules' thresholds, as Mission Control's preferences. */
final class Preferences {
    private Preferences() {}

    static Thresholds thresholds(IPreferenceValueProvider values) {
        return new Thresholds(
                threshold -> values.getPreferenceValue(of(threshold)).clampedLongValueIn(unit(threshold)));
    }

    static TypedPreference<IQuantity> of(Threshold threshold) {
        // Workspaces remember these ids, which have min-growth as minGrowth.
        String id = Pattern.compile("-(.)")
                .matcher(threshold.name())
                .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT));
        LinearUnit unit = unit(threshold);
        return new TypedPreference<>(
                "nativescope." + id,
                threshold.title(),
                threshold.description(),
                unit.getContentType(),
                unit.quantity(threshold.byDefault()));
    }

    private static LinearUnit unit(Threshold threshold) {
        return switch (threshold.unit()) {
            case COUNT -> UnitLookup.NUMBER_UNITY;
            case MILLISECONDS -> UnitLookup.MILLISECOND;
            case BYTES -> UnitLookup.BYTE;
        };
    }
}
