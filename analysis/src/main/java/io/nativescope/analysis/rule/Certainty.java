package io.nativescope.analysis.rule;

import java.util.Locale;

/** How well a finding is known to be a fault. */
public enum Certainty {
    /** It was seen to happen. A leaked thing was dropped: its owner was collected, nothing points to it, or the program ended. */
    PROVEN,
    /** It only grows, or lasts, and may yet come to an end. */
    SUSPECTED;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
