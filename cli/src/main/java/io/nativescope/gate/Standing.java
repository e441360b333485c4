package io.nativescope.gate;

import java.util.Locale;

/** How a finding compares with the baseline. Without a baseline, every finding is new. */
public enum Standing {
    NEW,
    GROWN,
    KNOWN;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
