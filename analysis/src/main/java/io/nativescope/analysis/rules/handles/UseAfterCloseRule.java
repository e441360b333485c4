package io.nativescope.analysis.rules.handles;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.FaultRule;
import io.nativescope.analysis.text.Words;
import java.util.function.LongFunction;

/** A call on a handle that is closed, or a close under another thread's call. */
public final class UseAfterCloseRule extends FaultRule {
    // Two of the fixed values of the event's problem.
    private static final String USED = "used after close";
    private static final String IN_USE = "closed during a call";

    public UseAfterCloseRule() {
        super(
                new About(
                        "use-after-close",
                        "Use after close",
                        "A handle, or one that depends on it, is used after its close.",
                        Area.HANDLES,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.NOTHING_MORE),
                "nativescope.UseAfterClose");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        String noun = jvm.handles().kind(fault.kind()).noun();
        String closed = jvm.handles()
                .kind(jvm.faults().earlierCalls(fault).closedKind())
                .noun();
        return count -> Words.count(count, "call")
                + switch (fault.problem()) {
                    case USED -> " used a closed " + noun;
                    case IN_USE ->
                        (count == 1 ? " was" : " were") + " still using the " + noun + " that another thread closed";
                    default -> " used the " + noun + " of a closed " + closed;
                };
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        return switch (fault.problem()) {
            case USED -> "Close it only after its last use, and keep no reference to it after that.";
            case IN_USE ->
                "Have the closing thread wait for those that use it: join them, or close under a write lock that each call takes for reading.";
            default -> "Close what depends on it first, and make sure that no thread is still working with that.";
        };
    }
}
