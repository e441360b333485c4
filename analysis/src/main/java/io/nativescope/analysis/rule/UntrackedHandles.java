package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.site.SiteSeries;

/** Handles that found no room in a full table. Stored recordings, and JNI's holds, have those at a site without a stack. */
final class UntrackedHandles {
    private UntrackedHandles() {}

    /** Whether this site filled the ledger, after which it could no longer be seen to grow. */
    static boolean filledLedger(Jvm jvm, HandleSnapshot last) {
        return jvm.handles()
                .total(last.kind())
                .filter(total -> total.untracked() > 0
                        && last.live() != total.untracked()
                        && 2 * last.live() > total.live() - total.untracked()
                        && total.untracked() > last.live() / 4)
                .isPresent();
    }

    /** Whether these are the handles that were left out after another site had filled the ledger. That site gets the warning. */
    static boolean areAnotherSites(Jvm jvm, HandleSnapshot last) {
        return jvm.stack(last.siteId()).frames().isEmpty()
                && jvm.handles().suspects().stream()
                        .map(SiteSeries::last)
                        .anyMatch(
                                other -> other != last && other.kind().equals(last.kind()) && filledLedger(jvm, other));
    }
}
