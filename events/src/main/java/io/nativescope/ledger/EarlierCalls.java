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
    /** One earlier call. The site is null, or a string empty, if it is not known. */
    public record Step(Site site, String thread, String nativeStack) {
        public static final Step UNKNOWN = new Step(null, "");

        public Step(Site site, String thread) {
            this(site, thread, "");
        }

        private boolean hasStack() {
            return site != null && site.hasStack();
        }
    }

    /** For a wrong call of which only the native stack is known. */
    public static EarlierCalls none(String nativeStack) {
        return new EarlierCalls("", "", Step.UNKNOWN, Step.UNKNOWN, nativeStack);
    }

    boolean tellsMoreThan(EarlierCalls other) {
        return close.hasStack() != other.close.hasStack()
                ? close.hasStack()
                : open.hasStack() && !other.open.hasStack();
    }
}
