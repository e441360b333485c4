package io.nativescope.analysis.rules.jni;

import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Suspect;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Array elements and string characters that JNI code keeps. */
public final class PinLeakRule extends LeakRule {
    /** Without a stack, this few pins cannot be told from calls in flight. */
    private static final int IN_FLIGHT = 100;

    private static final int ONE_OFFS = 2;

    public PinLeakRule() {
        super(
                new About(
                        "pin-leak",
                        "JNI pin leak",
                        "Array elements or string characters are never released.",
                        Area.JNI,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                Set.of(KindTraits.Family.PIN),
                MIN_GROWTH);
    }

    @Override
    protected Verbs verbs(Suspect site) {
        return new Verbs("taken", "held", "released", "lost");
    }

    @Override
    protected boolean isKeptOnPurpose(Suspect site) {
        List<Frame> frames = site.stack().frames();
        return frames.isEmpty() ? site.last().live() < IN_FLIGHT : frames.get(0).isJdk();
    }

    /** A library may hold one array on purpose from call to call, as MPI does an attached buffer. */
    @Override
    protected boolean mayBeLibrarysOneOff(Suspect site) {
        return site.jar().isPresent() && site.last().live() == 1 && !site.hasMany(ONE_OFFS + 1);
    }

    @Override
    protected Optional<String> blame(Suspect site, String jar) {
        return Optional.of(
                mayBeLibrarysOneOff(site)
                        ? "The native code of " + jar
                                + " holds it. If that library has a call that gives it back, make it."
                        : "This is the library's own fault, in the native code of " + jar + ". Try a later release.");
    }
}
