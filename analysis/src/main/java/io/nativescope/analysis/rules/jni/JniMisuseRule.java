package io.nativescope.analysis.rules.jni;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.FaultRule;
import io.nativescope.analysis.text.Words;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;

/** A call that breaks one of JNI's rules. */
public final class JniMisuseRule extends FaultRule {
    /** By the fixed values of the event's problem. */
    private static final Map<String, String> ADVICE = Map.of(
            "with an exception pending",
            "After a call that may throw, ask ExceptionCheck. Then return to Java, or clear the exception first.",
            "with another thread's JNIEnv",
            "A JNIEnv belongs to one thread. Keep the JavaVM, and get each thread's own with GetEnv or AttachCurrentThread.",
            "with a reference that was no longer valid",
            "A local reference is valid only on its thread, until its native call returns. To keep one, use NewGlobalRef.",
            "with a class that was no longer valid",
            "What FindClass returns is a local reference. To keep it, use NewGlobalRef.",
            "with a reference that had been deleted",
            "Delete a reference only when nothing uses it any more.",
            "to delete a reference twice",
            "Give each reference one owner, and set it to NULL when it is deleted.",
            "to delete a reference of another sort",
            "Pair NewGlobalRef with DeleteGlobalRef, and NewWeakGlobalRef with DeleteWeakGlobalRef. All others are local.");

    private static final Set<String> TOLERATED = Set.of(
            "with an exception pending, which it leaves alone",
            "with a class that was no longer valid, which HotSpot does not use",
            "on another type of the same size");

    public JniMisuseRule() {
        super(
                new About(
                        "jni-misuse",
                        "JNI misuse",
                        "Native code calls JNI with an exception pending, another thread's JNIEnv, a bad reference or the wrong type.",
                        Area.JNI,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.CHECK_MODE),
                "nativescope.JniMisuse");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        return count ->
                "Native code called JNI " + (count == 1 ? "" : Words.count(count, "time") + ' ') + fault.problem();
    }

    @Override
    protected boolean isHarmless(AgentEvents.Fault fault) {
        return TOLERATED.contains(fault.problem());
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        return ADVICE.getOrDefault(
                fault.problem().replaceFirst(", which .*", ""),
                "Use the function for the type that Java declares. Another reads or writes the wrong bytes.");
    }
}
