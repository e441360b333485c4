package io.nativescope.analysis.rule;

import java.time.Duration;
import java.util.function.ToLongFunction;

/** The values of thresholds, for one report. */
public final class Thresholds {
    public static final Thresholds DEFAULT = new Thresholds(Threshold::byDefault);

    private final ToLongFunction<Threshold> values;

    public Thresholds(ToLongFunction<Threshold> values) {
        this.values = values;
    }

    /** The same values, for a rule. To read one that it has not named is a bug, since users could not find it. */
    public Thresholds of(Rule rule) {
        return new Thresholds(threshold -> {
            if (!rule.thresholds().contains(threshold)) {
                throw new IllegalStateException(rule + " does not name the threshold " + threshold.name());
            }
            return value(threshold);
        });
    }

    public long value(Threshold threshold) {
        return values.applyAsLong(threshold);
    }

    public Duration time(Threshold threshold) {
        return Duration.ofMillis(value(threshold));
    }
}
