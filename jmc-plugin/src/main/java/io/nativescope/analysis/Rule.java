package io.nativescope.analysis;

import java.util.Locale;

/** What nativescope looks for. */
public enum Rule {
    HANDLE_LEAK("Native handle leak", "Handles of a native library are opened and never closed."),
    HANDLE_MISUSE("Native handle misuse", "A handle is closed twice, or by the wrong function.");

    private final String title;
    private final String description;

    Rule(String title, String description) {
        this.title = title;
        this.description = description;
    }

    /** The name in reports, such as {@code handle-leak}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String title() {
        return title;
    }

    public String description() {
        return description;
    }
}
