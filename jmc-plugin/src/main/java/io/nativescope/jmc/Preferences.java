package io.nativescope.jmc;

import io.nativescope.analysis.Thresholds;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.common.util.IPreferenceValueProvider;
import org.openjdk.jmc.common.util.TypedPreference;

/** The analysis's {@link Thresholds}, as Mission Control's preferences. */
final class Preferences {
    static final TypedPreference<IQuantity> MIN_GROWTH = new TypedPreference<>(
            "nativescope.minGrowth",
            "Least growth",
            "The least rise in a site's live count that can be called a leak",
            UnitLookup.NUMBER,
            UnitLookup.NUMBER_UNITY.quantity(Thresholds.DEFAULT.minGrowth()));

    private Preferences() {}

    static Thresholds thresholds(IPreferenceValueProvider values) {
        return new Thresholds(values.getPreferenceValue(MIN_GROWTH).longValue());
    }
}
