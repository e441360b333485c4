package io.nativescope.analysis.rules;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.FaultRule;
import java.util.function.LongFunction;

/** A close that the library refused. */
public final class HandleMisuseRule extends FaultRule {
    /** One of the fixed values of the event's problem. */
    private static final String CLOSED_TWICE = "closed twice";

    public HandleMisuseRule() {
        super(
                new About(
                        "handle-misuse",
                        "Native handle misuse",
                        "A handle is closed twice, or by the wrong function.",
                        Area.HANDLES,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                "nativescope.HandleMisuse");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        return Draft.passive(jvm.handles().kind(fault.kind()).noun(), fault.problem());
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        return fault.problem().equals(CLOSED_TWICE)
                ? "Give each handle one owner, and forget its id when it is closed."
                : "Call the function that closes this kind. The handle stays open until then.";
    }
}
