package io.nativescope.ledger;

import io.nativescope.ledger.sites.Site;

/**
 * What came before a wrong use or close of a handle.
 *
 * @param thread the name of the thread that made the wrong call
 * @param closedKind the kind of what was closed, which may be another that the handle depends on
 * @param nativeStack that of the wrong call, as in {@code NativeStackEvent}, or empty
 */
public record EarlierCalls(String thread, String closedKind, Step close, Step open, String nativeStack) {
    /** One earlier call. The site is null, or the thread empty, if it is not known. */
    public record Step(Site site, String thread) {
        public static final Step UNKNOWN = new Step(null, "");

        private boolean hasStack() {
            return site != null && site.hasStack();
        }
    }

    boolean tellsMoreThan(EarlierCalls other) {
        return close.hasStack() != other.close.hasStack()
                ? close.hasStack()
                : open.hasStack() && !other.open.hasStack();
    }
}
