package io.nativescope.analysis.rules.mpi;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.FaultRule;
import java.util.function.LongFunction;

/** Two uses of the same bytes, of which one is an active request. */
public final class MpiBufferRaceRule extends FaultRule {
    /** One of the fixed values of the event's problem. */
    private static final String CHANGED = "changed";

    public MpiBufferRaceRule() {
        super(
                new About(
                        "mpi-buffer-race",
                        "MPI buffer race",
                        "A send buffer changes before completion, or an active receive overlaps another request.",
                        Area.MPI,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.CHECK_MODE),
                "nativescope.MpiBufferRace");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        return fault.problem().equals(CHANGED)
                ? Draft.passive("MPI send buffer", "changed before completion")
                : Draft.passive("MPI request", "posted on memory that another was using");
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        return "Complete the request before you reuse its bytes, or give each its own buffer.";
    }
}
