package io.nativescope.analysis.rules.jni;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Crowd;
import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Suspect;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.rule.Urgency;
import io.nativescope.terms.KindTraits;
import java.util.Optional;
import java.util.Set;

/** Local references, which the JVM frees only when the native call returns or the thread is detached. */
public final class LocalRefLeakRule extends LeakRule {
    /** A thread that keeps calling back gains this many times as many as a line leaves of other things. */
    private static final int MORE = 5;

    public LocalRefLeakRule() {
        super(
                new About(
                        "local-ref-leak",
                        "JNI local reference leak",
                        "Local references pile up in one native call, or on a thread that native code attached.",
                        Area.BLOCKS,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                Set.of(KindTraits.Family.LOCAL),
                MIN_GROWTH,
                Crowd.MIN_LEFT,
                Urgency.LASTING);
    }

    @Override
    protected Verbs verbs(Suspect site) {
        return new Verbs(
                "made",
                "held",
                "deleted",
                "lost",
                site.stack().hasJavaFrames()
                        ? "piled up until the native call returned"
                        : "piled up until the thread was detached");
    }

    /** The agent counts a pile that has gone only if it was too large. */
    @Override
    protected Optional<Crowd> crowd(Suspect site, Thresholds limits) {
        Jvm jvm = site.jvm();
        long many = limits.value(Crowd.MIN_LEFT);
        return Optional.of(new Crowd(
                site.leftAtLine(),
                MORE * many,
                1,
                many,
                jvm.ranOutOfHeap() && site.leftAtLine() >= many,
                growth -> growth.rise() >= MORE * many ? Urgency.NOW : Urgency.byTime(jvm, limits, growth)));
    }

    /** The objects are in the heap. */
    @Override
    protected long mostBytesOfOne(Suspect site) {
        return 2 * Long.BYTES;
    }
}
