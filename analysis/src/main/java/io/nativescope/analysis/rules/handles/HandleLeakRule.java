package io.nativescope.analysis.rules.handles;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.ProcessMemory;
import io.nativescope.analysis.rule.Crowd;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.LibraryAdvice;
import io.nativescope.analysis.rule.Suspect;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.rule.Urgency;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Shortage;
import java.util.Optional;
import java.util.Set;

/** Handles of a library that has a probe or that reports them through the API, descriptors, and attached threads. */
public final class HandleLeakRule extends LeakRule {

    /** Of the handles that a library keeps for itself, this many or more from one line are reported. */
    private static final int ONE_OFFS = 10;

    public HandleLeakRule() {
        super(
                new About(
                        "handle-leak",
                        "Native handle leak",
                        "Handles of a native library, or file descriptors, are opened and never closed.",
                        Area.HANDLES,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                Set.of(
                        KindTraits.Family.HANDLE,
                        KindTraits.Family.SEGMENT,
                        KindTraits.Family.DESCRIPTOR,
                        KindTraits.Family.THREAD),
                MIN_GROWTH,
                MIN_REFERENCES,
                MIN_HELD,
                Crowd.MIN_LEFT,
                Urgency.LASTING);
    }

    @Override
    protected Verbs verbs(Suspect site) {
        if (site.kind().traits().family() == KindTraits.Family.THREAD) {
            return new Verbs("attached", "attached", "detached", "ended while attached");
        }
        return cannotBeClosed(site)
                ? new Verbs("allocated", "held", "freed", "lost")
                : new Verbs("opened", "open", "closed", "collected and never freed");
    }

    @Override
    protected Optional<Crowd> crowd(Suspect site, Thresholds limits) {
        Jvm jvm = site.jvm();
        long many = limits.value(Crowd.MIN_LEFT);
        long size = site.leftAtLine();
        ProcessMemory.Use use = jvm.process().descriptors();
        return switch (site.kind().traits().family()) {
            case DESCRIPTOR ->
                Optional.of(new Crowd(
                        size,
                        many,
                        many,
                        // Under a low limit, hundreds may never be reached.
                        use.limit() > 0 ? Math.min(many, use.limit() / 4) : many,
                        jvm.death().failures().containsKey(Shortage.DESCRIPTORS) && 4 * size >= use.limit(),
                        growth -> Urgency.ofLimited(
                                jvm,
                                limits,
                                growth,
                                use,
                                "the limit of " + Words.number(use.limit()) + " open files")));
            case THREAD ->
                Optional.of(new Crowd(
                        size, many, ONE_OFFS, many / 4, false, growth -> Urgency.ofThreads(jvm, limits, growth)));
            default -> Optional.empty();
        };
    }

    @Override
    protected boolean isOneOfHundreds(Suspect site, Thresholds limits) {
        return LibraryAdvice.isLimitedInNumber(site.last().kind())
                && site.jvm().wasCheckedToTheEnd()
                && !site.last().heldBy().isEmpty()
                && site.leftAtLine() >= limits.value(Crowd.MIN_LEFT);
    }

    @Override
    protected boolean isKeptOnPurpose(Suspect site) {
        Stack stack = site.stack();
        return site.isJdksOwn() || (cannotBeClosed(site) ? stack.isInInitialiser() : stack.isLibrarySetUp());
    }

    /** A class loader opens at most one of the JDK's handles for each class that it reads, so those cannot pile up. */
    @Override
    protected boolean isNeverALeak(Suspect site, Thresholds limits) {
        if (site.kind().traits().family().comesInCrowds() && site.stack().isRecorders()
                || LibraryAdvice.isInnerPart(site.last().kind(), site.stack())
                || site.last().live() + site.last().late() < ONE_OFFS
                        && LibraryAdvice.keepsForItself(site.last().kind(), site.stack())) {
            return true;
        }
        return site.kind().traits().family() == KindTraits.Family.SEGMENT
                ? !site.hasMany(limits.value(MIN_REFERENCES))
                : site.stack().isLoadingClass() && site.stack().frames().get(0).isJdk();
    }

    @Override
    protected Optional<String> blame(Suspect site, String jar) {
        if (cannotBeClosed(site)) {
            return Optional.empty();
        }
        return Optional.of(
                site.jvm().leadsWithOwnCode(site.stack())
                        ? "It is opened inside " + jar
                                + ". Close what this line got from that library. If it got nothing to close, tell its makers."
                        : "This line is in " + jar + ", and none of the application's is in its stack."
                                + " Close what you got from that library. If you got nothing to close, tell its makers.");
    }

    /** Where the allocator is watched, the rule on blocks adds the true size. Buffers are counted apart. */
    @Override
    protected long mostBytesOfOne(Suspect site) {
        return site.jvm().process().isHooked() || site.kind().traits().collectable() ? 0 : super.mostBytesOfOne(site);
    }

    private static boolean cannotBeClosed(Suspect site) {
        return site.kind().traits().collectable() || site.kind().traits().family() == KindTraits.Family.SEGMENT;
    }

    /** Tools and their plugins come in jars, and the user's classes in a folder. */
    @Override
    public boolean isBuildTools(String program, Draft draft) {
        boolean inAFolder = !draft.details.containsKey("jar")
                && draft.stack.site().filter(BuildTools::mayBeUsers).isPresent();
        return !(BuildTools.isOne(program) && inAFolder) && super.isBuildTools(program, draft);
    }
}
