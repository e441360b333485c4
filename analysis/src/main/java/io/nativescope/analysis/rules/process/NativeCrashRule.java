package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.event.DeathEvents;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.CoarseRule;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JVM that died of a signal, as its crash log tells it. */
public final class NativeCrashRule extends CoarseRule {
    private static final String KIND = "jvm.crash";

    /** Their frames are innermost in every abort and many bad accesses, and say nothing of the cause. */
    private static final Pattern RUNTIME =
            Pattern.compile("(libc|libpthread|libstdc\\+\\+|ld-musl|ntdll|ucrtbase|libsystem_\\w+)[.-].*");

    private static final Pattern AGENT = Pattern.compile("(lib)?nativescope[.-].*");

    public NativeCrashRule() {
        super(
                new About(
                        "native-crash",
                        "Native crash",
                        "The JVM died of a signal, or of the allocator's abort.",
                        Area.MEMORY,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.NOTHING_MORE),
                Net.ENDING);
    }

    @Override
    public boolean isBuildTools(String program, Draft draft) {
        return false;
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits, List<Draft> finer) {
        if (!jvm.ending().equals(Ending.CRASH)) {
            return List.of();
        }
        if (jvm.death().log().filter(NativeCrashRule::isInAgent).isPresent()) {
            return List.of(inAgent(jvm.death().log().orElseThrow(), jvm));
        }
        Draft draft = jvm.death()
                .log()
                .map(crash -> logged(crash, jvm.stack(crash.stack(), crash.site(), crash.caller()), ""))
                .orElseGet(this::unlogged);
        Optional<Draft> cause = finer.stream()
                .filter(other -> other.rule.canCrash() && other.severity == Severity.WARNING)
                .min(Comparator.<Draft, Boolean>comparing(other -> !isAtSameLine(other, draft))
                        .thenComparing(other -> other.stack.frames().toString()));
        Optional<DeathEvents.Crash> onGoneMemory =
                jvm.death().log().filter(crash -> !crash.goneHow().isEmpty());
        onGoneMemory.ifPresent(crash -> tellWhoTookIt(jvm, crash, draft));
        cause.filter(other -> onGoneMemory.isEmpty() || isAtSameLine(other, draft))
                .ifPresent(other -> explain(draft, other));
        return List.of(draft);
    }

    private static void tellWhoTookIt(Jvm jvm, DeathEvents.Crash crash, Draft draft) {
        draft.evidence.add(crash.goneDetail());
        draft.details.put("memory", crash.goneHow());
        Stack stack = jvm.stack(crash.goneStack(), crash.goneSite(), crash.goneCaller());
        draft.related = List.of(new LabelledStack(crash.goneHow(), stack, NativeFrame.parse(crash.goneNativeStack())));
        draft.advice = whereTheLogIs(crash) + "This call used memory that had been " + crash.goneHow()
                + ". Do that only when nothing uses it any more, and that includes other threads.";
    }

    /** Further out, the agent's frame has only passed a call on. */
    private static boolean isInAgent(DeathEvents.Crash crash) {
        return NativeFrame.parse(crash.nativeStack()).stream().limit(1).anyMatch(NativeCrashRule::isAgents);
    }

    private static boolean isAgents(NativeFrame frame) {
        return AGENT.matcher(frame.library()).matches();
    }

    /** No line of the application's is blamed. */
    private Draft inAgent(DeathEvents.Crash crash, Jvm jvm) {
        Draft draft = logged(crash, Stack.UNKNOWN, " inside nativescope's agent");
        draft.problem += " in nativescope";
        draft.details.put("inAgent", true);
        draft.related = List.of(
                new LabelledStack("the call under way", jvm.stack(crash.stack(), crash.site(), crash.caller())));
        draft.advice = whereTheLogIs(crash)
                + "This is a fault of nativescope's, unless other code had damaged its memory. Please report it with the log."
                + " Until it is mended, the agent's option malloc=false takes out the hooks on the allocator, and jni=false all its native code.";
        return draft;
    }

    private Draft logged(DeathEvents.Crash crash, Stack stack, String where) {
        Draft draft = new Draft(
                this,
                Severity.WARNING,
                KIND,
                stack,
                1,
                count -> (count == 1 ? "The JVM" : Words.count(count, "JVM")) + " crashed with " + crash.signal()
                        + where);
        draft.problem = crash.signal();
        draft.since = crash.time();
        List<NativeFrame> frames =
                NativeFrame.parse(crash.nativeStack(), !crash.signal().equals("SIGABRT"));
        List<NativeFrame> telling = frames.stream()
                .dropWhile(frame -> RUNTIME.matcher(frame.library()).matches() || isAgents(frame))
                .toList();
        draft.nativeStack = (crash.signal().equals("SIGABRT") && !telling.isEmpty() ? telling : frames)
                .stream().filter(frame -> isInAgent(crash) || !isAgents(frame)).toList();
        (isInAgent(crash) || telling.isEmpty() ? frames : telling)
                .stream().findFirst().ifPresent(frame -> {
                    draft.evidence.add("in " + frame.library());
                    draft.details.put("frame", frame.toString());
                });
        if (!crash.thread().isEmpty()) {
            draft.evidence.add("on thread \"" + crash.thread() + '"');
            draft.details.put("thread", crash.thread());
        }
        if (!crash.message().isEmpty()) {
            draft.evidence.add(crash.message());
        }
        draft.details.put("signal", crash.signal());
        if (!crash.log().isEmpty()) {
            draft.details.put("log", crash.log());
        }
        draft.advice = whereTheLogIs(crash)
                + "Check what this call passes to native code. If that is sound, memory was damaged earlier, and check mode may show where.";
        return draft;
    }

    private static String whereTheLogIs(DeathEvents.Crash crash) {
        return crash.log().isEmpty() ? "" : "The crash log is " + crash.log() + ". ";
    }

    private Draft unlogged() {
        Draft draft = new Draft(
                this,
                Severity.WARNING,
                KIND,
                Stack.UNKNOWN,
                1,
                count -> (count == 1 ? "The JVM" : Words.count(count, "JVM")) + " crashed");
        draft.evidence.add("its crash log was not read");
        draft.advice =
                "To see the signal and the stacks, give the JVM's hs_err file to nativescope report, or to nativescope merge, with this recording.";
        return draft;
    }

    private static boolean isAtSameLine(Draft fault, Draft crash) {
        return fault.stack.lead().isPresent()
                && crash.stack.frames().contains(fault.stack.lead().orElseThrow());
    }

    private static void explain(Draft crash, Draft cause) {
        String summary = cause.summary.apply(cause.count);
        crash.details.put("explainedBy", cause.rule.id());
        crash.related = Stream.concat(
                        Stream.of(new LabelledStack(
                                (isAtSameLine(cause, crash) ? "the cause" : "the likely cause") + " (" + cause.rule.id()
                                        + "): " + summary,
                                cause.stack)),
                        cause.related.isEmpty() ? crash.related.stream() : cause.related.stream())
                .toList();
        crash.advice = "Mend the " + cause.rule.id() + " first. " + cause.advice;
    }
}
