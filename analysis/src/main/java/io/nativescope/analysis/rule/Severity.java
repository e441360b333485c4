package io.nativescope.analysis.rule;

import java.util.Locale;

/** The worse comes first. */
public enum Severity {
    WARNING,
    INFO;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
