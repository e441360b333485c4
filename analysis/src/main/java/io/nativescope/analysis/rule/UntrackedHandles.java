package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.site.SiteSeries;

/**
 * Only for reading stored recordings. Earlier agents left handles out of a full ledger, and counted them as their kind's {@code
 * untracked}. Today's agent keeps a sample of them, so the site goes on growing as an estimate and {@code untracked} is 0.
 */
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
