package io.nativescope.analysis.rules.jni;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.FaultRule;
import io.nativescope.analysis.text.Words;
import java.util.function.LongFunction;

/** A write that a guard caught outside its array. */
public final class ArrayOverrunRule extends FaultRule {

    public ArrayOverrunRule() {
        super(
                new About(
                        "array-overrun",
                        "JNI array overrun",
                        "Native code writes before or after an array.",
                        Area.JNI,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.CHECK_MODE),
                "nativescope.ArrayOverrun");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        return count -> "Native code wrote " + fault.problem() + " an array " + Words.count(count, "time");
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        return "Check the native code's bounds against GetArrayLength. Without the guard, this write corrupts"
                + " memory and the JVM crashes later, far from here.";
    }
}
