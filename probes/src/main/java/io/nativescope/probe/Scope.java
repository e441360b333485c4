package io.nativescope.probe;

import java.util.List;

/**
 * A statement's settings that say which handles, and which releases of the library, it is about.
 *
 * @param condition the fields that lead from the handle to what {@code if=} tests, or none
 * @param isNegated whether that must be false. Otherwise it must be neither false nor null.
 * @param through the fields in which a wrapper may have the handle, or another wrapper
 * @param references 1 if a touch takes a reference, -1 if it gives one back, and otherwise 0
 * @param isForApplication whether a receiver counts only if it is the application's
 */
public record Scope(
        List<String> condition,
        boolean isNegated,
        List<String> through,
        int references,
        boolean isForApplication,
        Releases releases) {
    /** The releases in which a line has something to match. */
    public enum Releases {
        ALL,
        OLD,
        NEW
    }
}
