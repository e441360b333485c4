package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.stack.Stack;
import java.util.List;
import java.util.function.LongFunction;

/** A rule for wrong calls that the agent records as such. Each is a fault in itself, so there is nothing to weigh. */
public abstract class FaultRule extends Rule {
    private final String eventName;

    /** {@code eventName} is that of a {@code FaultEvent}. */
    protected FaultRule(About about, String eventName) {
        super(about);
        this.eventName = eventName;
    }

    /** Makes the summary from the count. */
    protected abstract LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault);

    protected abstract String advice(AgentEvents.Fault fault);

    /** Whether the call breaks a rule and yet can do no harm, so that it is only info. */
    protected boolean isHarmless(AgentEvents.Fault fault) {
        return false;
    }

    @Override
    public final List<String> faultEvents() {
        return List.of(eventName);
    }

    @Override
    public final List<Draft> judge(Jvm jvm, Thresholds limits) {
        List<AgentEvents.Fault> faults = jvm.faults().of(eventName);
        return faults.stream().map(fault -> draft(jvm, fault, faults)).toList();
    }

    private Draft draft(Jvm jvm, AgentEvents.Fault fault, List<AgentEvents.Fault> all) {
        Stack stack = jvm.stack(fault.siteId());
        boolean inNativeCode = area() == Area.JNI;
        boolean selfTest = inNativeCode && isSelfTest(jvm, fault, all);
        Draft draft = new Draft(
                this,
                selfTest || isHarmless(fault) ? Severity.INFO : Severity.WARNING,
                fault.kind(),
                stack,
                fault.count(),
                summary(jvm, fault));
        draft.problem = fault.problem();
        draft.advice = advice(fault);
        jvm.jar(fault.siteId()).filter(name -> inNativeCode).ifPresent(name -> {
            draft.details.put("jar", name);
            draft.advice =
                    "This is in the native code of " + name + ", so it may be the library's own fault. " + draft.advice;
        });
        draft.evidence.add(fault.detail().isEmpty() ? "in " + stack.callee() : fault.detail());
        if (selfTest) {
            draft.evidence.add("as the library set itself up");
        }
        return draft;
    }

    /** A library that tests itself on loading meets its own bug there too. The warning goes to the real use. */
    private static boolean isSelfTest(Jvm jvm, AgentEvents.Fault fault, List<AgentEvents.Fault> all) {
        Stack stack = jvm.stack(fault.siteId());
        return stack.isInCalleesConstructor()
                && all.stream()
                        .filter(other -> other.problem().equals(fault.problem()))
                        .map(other -> jvm.stack(other.siteId()))
                        .anyMatch(other -> !other.frames().isEmpty()
                                && !other.isInCalleesConstructor()
                                && other.frames()
                                        .get(0)
                                        .type()
                                        .equals(stack.frames().get(0).type()));
    }
}
