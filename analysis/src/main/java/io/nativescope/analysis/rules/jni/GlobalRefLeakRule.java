package io.nativescope.analysis.rules.jni;

import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Suspect;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.terms.KindTraits;
import java.util.Set;

/** Global and weak references that JNI code keeps. */
public final class GlobalRefLeakRule extends LeakRule {

    public GlobalRefLeakRule() {
        super(
                new About(
                        "global-ref-leak",
                        "JNI global reference leak",
                        "Global or weak global references pile up from one site.",
                        Area.JNI,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                Set.of(KindTraits.Family.REFERENCE),
                MIN_GROWTH,
                MIN_REFERENCES);
    }

    @Override
    protected Verbs verbs(Suspect site) {
        return new Verbs("made", "held", "deleted", "lost");
    }

    @Override
    protected boolean isKeptOnPurpose(Suspect site) {
        return site.stack().isOneTime();
    }

    @Override
    protected boolean isNeverALeak(Suspect site, Thresholds limits) {
        return !site.hasMany(limits.value(MIN_REFERENCES));
    }

    /** The object itself is in the heap. */
    @Override
    protected long mostBytesOfOne(Suspect site) {
        return 1 << 10;
    }
}
