package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.ProcessMemory;
import io.nativescope.analysis.rule.Crowd;
import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Suspect;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.rule.Urgency;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Part;
import io.nativescope.terms.Shortage;
import java.util.Optional;
import java.util.Set;

/** Class loaders, generated classes and upcall stubs, which fill Metaspace and the code cache. */
public final class ClassGrowthRule extends LeakRule {
    /** A framework may generate this many times as many classes as a line leaves of other things. */
    private static final int MORE_CLASSES = 5;

    public ClassGrowthRule() {
        super(
                new About(
                        "class-growth",
                        "Class growth",
                        "Class loaders, generated classes or upcall stubs pile up.",
                        Area.MEMORY,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                Set.of(KindTraits.Family.CLASS),
                MIN_GROWTH,
                Crowd.MIN_LEFT,
                Urgency.LASTING);
    }

    @Override
    protected Verbs verbs(Suspect site) {
        return new Verbs("made", "held", "freed", "lost");
    }

    @Override
    protected boolean isNeverALeak(Suspect site, Thresholds limits) {
        return site.stack().isRecorders();
    }

    /** One line of a framework makes the classes for all its callers, so each stack is judged by itself. */
    @Override
    protected Optional<Crowd> crowd(Suspect site, Thresholds limits) {
        Jvm jvm = site.jvm();
        boolean areLoaders = site.kind().traits().collectable();
        long many = limits.value(Crowd.MIN_LEFT) * (site.last().kind().equals("jvm.class") ? MORE_CLASSES : 1);
        long size = areLoaders ? site.leftAtLine() : site.last().live();
        long leastRise = areLoaders ? limits.value(MIN_GROWTH) : many;
        boolean hasRunOut = jvm.death().failures().containsKey(Shortage.METASPACE);
        return Optional.of(new Crowd(
                size,
                many,
                Long.MAX_VALUE,
                leastRise,
                hasRunOut && size >= many,
                growth ->
                        hasRunOut ? new Urgency(Severity.WARNING, "Metaspace ran out") : urgency(jvm, limits, growth)));
    }

    /** Plugins that are loaded as a program starts grow fast too, so the limit counts only once it is near. */
    private static Urgency urgency(Jvm jvm, Thresholds limits, Growth growth) {
        ProcessMemory.Use use = jvm.process().metaspace();
        long bytes = growth.riseOf(jvm.process().overWholeLife(Part.CLASSES_AND_CODE.id()));
        return bytes > growth.rise() && 2 * use.used() >= use.limit()
                ? Urgency.ofLimited(
                        jvm, limits, growth.times((double) bytes / growth.rise()), use, "the limit on Metaspace")
                : Urgency.byTime(jvm, limits, growth);
    }

    /** Metaspace is a part of the account by itself. */
    @Override
    protected long mostBytesOfOne(Suspect site) {
        return 4 << 10;
    }
}
