package io.nativescope.terms;

import java.util.Locale;

/** How much the agent may spend. */
public enum Mode {
    /** Stacks are on a budget. */
    PRODUCTION,
    /** Every stack is taken, and the costly checks run. */
    CHECK;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
