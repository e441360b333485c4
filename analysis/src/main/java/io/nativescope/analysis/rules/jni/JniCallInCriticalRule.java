package io.nativescope.analysis.rules.jni;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.FaultRule;
import io.nativescope.analysis.text.Words;
import java.util.Set;
import java.util.function.LongFunction;

/** A JNI call between a critical get and its release. The problem is the name of the function. */
public final class JniCallInCriticalRule extends FaultRule {

    /** In HotSpot these only read a field. They allocate nothing, and so cannot need a collection. */
    private static final Set<String> HARMLESS = Set.of("ExceptionCheck", "GetJavaVM", "GetVersion");

    public JniCallInCriticalRule() {
        super(
                new About(
                        "jni-call-in-critical",
                        "JNI call in a critical section",
                        "Another JNI function is called inside a critical section.",
                        Area.JNI,
                        Harm.WASTES,
                        Needs.CHECK_MODE),
                "nativescope.JniCallInCritical");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        return count -> fault.problem() + " was called in a critical section " + Words.count(count, "time");
    }

    @Override
    protected boolean isHarmless(AgentEvents.Fault fault) {
        return HARMLESS.contains(fault.problem());
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        return "Move the call before the first get or after the last release. Inside, it can deadlock the collector.";
    }
}
