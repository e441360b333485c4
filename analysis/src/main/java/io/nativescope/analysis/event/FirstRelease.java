package io.nativescope.analysis.event;

import io.nativescope.terms.KindTraits;

/** Supplies what the first release's events did not say. These tables are closed: later events say it themselves. */
final class FirstRelease {
    private FirstRelease() {}

    static KindTraits traits(String kind) {
        return switch (kind) {
            case "jni.array-elements", "jni.string-chars" -> KindTraits.of(KindTraits.Family.PIN);
            case "jni.global-ref", "jni.weak-ref" -> KindTraits.of(KindTraits.Family.REFERENCE);
            case "mpi.request" -> KindTraits.of(KindTraits.Family.REQUEST);
            case "ffm.auto-allocation" -> KindTraits.of(KindTraits.Family.SEGMENT);
            default -> KindTraits.HANDLE;
        };
    }

    static boolean wasUnmatched(String coverageDetail) {
        return coverageDetail.endsWith(" matched nothing");
    }
}
