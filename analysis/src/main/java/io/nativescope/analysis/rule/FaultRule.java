package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import java.util.ArrayList;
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

    /** Whether one of the others is the same fault, and tells more of it. */
    protected boolean isToldByAnother(Jvm jvm, AgentEvents.Fault fault, List<AgentEvents.Fault> all) {
        return false;
    }

    /** The label of the free that came before a fault of a block's. */
    protected String earlierFree(AgentEvents.Fault fault) {
        return "first freed";
    }

    @Override
    public final boolean canCrash() {
        return true;
    }

    @Override
    public final List<String> faultEvents() {
        return List.of(eventName);
    }

    @Override
    public final List<Draft> judge(Jvm jvm, Thresholds limits) {
        List<AgentEvents.Fault> faults = jvm.faults().of(eventName);
        return faults.stream()
                .filter(fault -> !isToldByAnother(jvm, fault, faults))
                .map(fault -> draft(jvm, fault, faults))
                .toList();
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
        draft.since = jvm.faults().since(fault);
        draft.partBeforeWindow = jvm.faults().partBeforeWindow(fault);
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
        tell(jvm, fault, draft);
        return draft;
    }

    /** Adds the close and the open that came before, if the event has them. */
    private void tell(Jvm jvm, AgentEvents.Fault fault, Draft draft) {
        AgentEvents.EarlierCalls earlier = jvm.faults().earlierCalls(fault);
        boolean isBlock = fault.kind().equals("malloc");
        String closed = earlier.closedKind().equals(fault.kind())
                ? isBlock ? earlierFree(fault) : "closed"
                : "its " + jvm.handles().kind(earlier.closedKind()).noun() + " was closed";
        List<LabelledStack> related = new ArrayList<>();
        if (!earlier.closeSite().isEmpty() || !earlier.closeNativeStack().isEmpty()) {
            Stack close = earlier.closeSite().isEmpty() ? Stack.UNKNOWN : jvm.stack(earlier.closeSiteId());
            related.add(step(closed, earlier.closeThread(), close, earlier.closeNativeStack()));
        }
        if (!earlier.openSite().isEmpty() || !earlier.openNativeStack().isEmpty()) {
            Stack open = earlier.openSite().isEmpty() ? Stack.UNKNOWN : jvm.stack(earlier.openSiteId());
            related.add(step(isBlock ? "allocated" : "opened", earlier.openThread(), open, earlier.openNativeStack()));
        }
        draft.related = related;
        draft.nativeStack = NativeFrame.parse(earlier.nativeStack());
        if (!earlier.thread().isEmpty()) {
            draft.evidence.add("on thread \"" + earlier.thread() + '"');
            draft.details.put("thread", earlier.thread());
        }
    }

    private static LabelledStack step(String verb, String thread, Stack stack, String nativeStack) {
        boolean taken = stack.frames().size() > 1
                || stack.site().filter(site -> site.line() > 0).isPresent();
        return new LabelledStack(
                verb
                        + (thread.isEmpty() ? "" : " by thread \"" + thread + '"')
                        + (taken ? "" : ", in a call whose stack was not taken"),
                stack,
                NativeFrame.parse(nativeStack));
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
