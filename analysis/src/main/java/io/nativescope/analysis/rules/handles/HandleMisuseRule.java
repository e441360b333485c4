package io.nativescope.analysis.rules.handles;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.FaultRule;
import java.util.function.LongFunction;

/** A second close or free, or one by the wrong function. */
public final class HandleMisuseRule extends FaultRule {
    // Some of the fixed values of the event's problem.
    private static final String CLOSED_TWICE = "closed twice";
    private static final String HELD = "closed before what depends on it";
    private static final String FREED_TWICE = "freed twice";
    private static final String BUFFERS = "freed though a direct buffer owns it";

    public HandleMisuseRule() {
        super(
                new About(
                        "handle-misuse",
                        "Native handle misuse",
                        "A handle or a block is closed twice, too early, or by the wrong function.",
                        Area.HANDLES,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.NOTHING_MORE),
                "nativescope.HandleMisuse");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        return switch (fault.problem()) {
            case FREED_TWICE -> Draft.passive("native memory block", FREED_TWICE);
            case BUFFERS -> Draft.passive("direct buffer", "freed by hand");
            default -> Draft.passive(jvm.handles().kind(fault.kind()).noun(), fault.problem());
        };
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        return switch (fault.problem()) {
            case CLOSED_TWICE -> "Give each handle one owner, and forget its id when it is closed.";
            case HELD -> "First close or end what depends on it. The call that opened that is shown.";
            case FREED_TWICE -> "Give each block one owner, and forget its address when it is freed.";
            case BUFFERS ->
                "The JDK frees a direct buffer's memory itself, which will now be a second free. Leave this one out, or"
                        + " allocate with the library whose function frees it.";
            default -> "Call the function that closes this kind. The handle stays open until then.";
        };
    }
}
