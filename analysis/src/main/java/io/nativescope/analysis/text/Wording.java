package io.nativescope.analysis.text;

import java.util.function.LongFunction;

/** A summary for any count. Two are equal if they read alike. */
public record Wording(LongFunction<String> ofCount) {
    public String of(long count, boolean isEstimate) {
        return (isEstimate ? "About " : "") + ofCount.apply(count);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Wording wording && toString().equals(wording.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return ofCount.apply(1);
    }
}
