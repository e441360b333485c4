package io.nativescope.jmc;

import io.nativescope.analysis.Rule;
import java.util.List;

/** The classes that JMC's service loader makes, one for each rule. */
public final class Rules {
    private static final String HANDLES = "nativescope_handles";

    private Rules() {}

    public static final class HandleLeak extends FindingRule {
        public HandleLeak() {
            super(Rule.HANDLE_LEAK, HANDLES, List.of(Preferences.MIN_GROWTH));
        }
    }

    public static final class HandleMisuse extends FindingRule {
        public HandleMisuse() {
            super(Rule.HANDLE_MISUSE, HANDLES, List.of());
        }
    }
}
