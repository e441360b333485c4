package io.nativescope.analysis.rules.mpi;

import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Suspect;
import io.nativescope.terms.KindTraits;
import java.util.Set;

/** Requests that the program has dropped, or lets pile up. */
public final class MpiRequestLeakRule extends LeakRule {

    public MpiRequestLeakRule() {
        super(
                new About(
                        "mpi-request-leak",
                        "MPI request leak",
                        "A request is never completed or freed.",
                        Area.MPI,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                Set.of(KindTraits.Family.REQUEST),
                MIN_GROWTH);
    }

    @Override
    protected Verbs verbs(Suspect site) {
        return new Verbs("posted", "pending", "completed or freed", "dropped, or left at Finalize");
    }

    @Override
    protected boolean isKeptOnPurpose(Suspect site) {
        return site.stack().isLibrarySetUp() || site.stack().isAllJdk();
    }
}
