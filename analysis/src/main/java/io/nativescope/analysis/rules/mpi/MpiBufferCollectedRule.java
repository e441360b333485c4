package io.nativescope.analysis.rules.mpi;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.FaultRule;
import java.util.function.LongFunction;

/** A buffer that the collector freed while MPI could still use it. */
public final class MpiBufferCollectedRule extends FaultRule {

    public MpiBufferCollectedRule() {
        super(
                new About(
                        "mpi-buffer-collected",
                        "MPI buffer collected",
                        "A buffer is collected while its request is active.",
                        Area.MPI,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.NOTHING_MORE),
                "nativescope.MpiBufferCollected");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        return Draft.passive("MPI buffer", "collected while in use");
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        if (fault.kind().equals("mpi.window")) {
            return "Keep the buffer reachable until the window is freed, or the buffer detached: the Win does not. Other ranks read and write freed memory otherwise.";
        }
        return "Keep the buffer itself reachable until MPI is done with it, or MPI uses freed memory. Keeping the Request is"
                + " not always enough, and freeing it does not end the transfer. Until then, the agent's option"
                + " mpi-keep-buffers=true prevents the crash.";
    }
}
