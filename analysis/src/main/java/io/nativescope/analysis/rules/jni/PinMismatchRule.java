package io.nativescope.analysis.rules.jni;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.FaultRule;
import io.nativescope.analysis.text.Words;
import java.util.function.LongFunction;

/** A JNI release that does not match its get. */
public final class PinMismatchRule extends FaultRule {

    public PinMismatchRule() {
        super(
                new About(
                        "pin-mismatch",
                        "JNI release mismatch",
                        "A release names another array or pointer, or is of the wrong sort.",
                        Area.JNI,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.CHECK_MODE),
                "nativescope.PinMismatch");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        return count -> Words.count(count, "JNI release") + ' ' + fault.problem();
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        return "Release each pointer once, unchanged, with the object that it came from and the function that pairs"
                + " with its get. A local reference is valid only until its native call returns. A critical section must end on the"
                + " thread that began it.";
    }
}
