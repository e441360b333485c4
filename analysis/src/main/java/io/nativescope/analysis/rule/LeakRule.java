package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.jvm.Handles;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.site.GrowthJudge;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** A rule that decides which of one family's live handles are leaks. */
public abstract class LeakRule extends Rule {
    public static final Threshold MIN_GROWTH =
            Threshold.count("min-growth", "Least growth", "The least rise in a site's live count that is growth.", 10);
    public static final Threshold MIN_REFERENCES = Threshold.count(
            "min-references",
            "Least global references",
            "Report a site only if it holds at least this many global references. Fewer are taken for a cache.",
            100);

    public static final Threshold MIN_HELD = Threshold.megabytes(
            "min-held",
            "Least memory held",
            "Mention a site whose direct buffers, mappings and the like hold this much at the end.",
            32);

    /** A shorter run that opens things and then closes them is just doing its job. */
    static final long LEAST_PILING_MILLIS = 5000;

    /** More than any handle is taken to hold. */
    static final long MOST_FOR_A_HANDLE = 16 << 20;
    /** In a service, growing buffers are shown from this part of {@link #MIN_HELD}. */
    private static final int EARLY_SHARE = 10;

    /** What is said of a handle: how it begins, stays and ends, and how the program loses it. */
    public record Verbs(String begun, String live, String ended, String lost, String late) {
        public Verbs(String begun, String live, String ended, String lost) {
            this(begun, live, ended, lost, "freed late by a cleaner or finalizer");
        }
    }

    private final Set<KindTraits.Family> families;

    protected LeakRule(About about, Set<KindTraits.Family> families, Threshold... thresholds) {
        super(about, thresholds);
        this.families = families;
    }

    protected abstract Verbs verbs(Suspect site);

    /** Whether handles that are only live at the end, with no sign of growth, are kept on purpose. */
    protected boolean isKeptOnPurpose(Suspect site) {
        return false;
    }

    /** How to judge a site whose family {@link KindTraits.Family#comesInCrowds comes in crowds}. */
    protected Optional<Crowd> crowd(Suspect site, Thresholds limits) {
        return Optional.empty();
    }

    /** Whether what the collector may free is limited in number too, so that hundreds that are kept are a fault. */
    protected boolean isOneOfHundreds(Suspect site, Thresholds limits) {
        return false;
    }

    /** Whether the site is no leak, even if it grows. */
    protected boolean isNeverALeak(Suspect site, Thresholds limits) {
        return false;
    }

    /** Whether what is live at the end may be something that a library keeps, once. That is only info. */
    protected boolean mayBeLibrarysOneOff(Suspect site) {
        return false;
    }

    /** The most private memory that one of these is taken to hold, where that has not been measured. */
    protected long mostBytesOfOne(Suspect site) {
        return MOST_FOR_A_HANDLE;
    }

    /** A sentence on whose fault it is, for a site in a library's jar. */
    protected Optional<String> blame(Suspect site, String jar) {
        return Optional.empty();
    }

    @Override
    public final List<Draft> judge(Jvm jvm, Thresholds limits) {
        boolean brokeDown = jvm.brokeDown();
        long minGrowth = limits.value(MIN_GROWTH);
        Stream<Draft> swept = !jvm.ending().wasRecorded()
                ? Stream.empty()
                : suspects(jvm, jvm.handles().sweptAtTheEnd(), SiteSeries::highest, limits)
                        .flatMap(site -> judgeSwept(site, minGrowth).stream());
        Stream<Draft> left = suspects(jvm, jvm.handles().suspects(), SiteSeries::last, limits)
                .flatMap(site -> judge(site, limits, brokeDown).stream());
        List<Draft> drafts = Stream.concat(left, swept).toList();
        return LeakedHandles.withoutTheirParts(jvm, drafts);
    }

    private Stream<Suspect> suspects(
            Jvm jvm,
            List<SiteSeries<HandleSnapshot>> sites,
            Function<SiteSeries<HandleSnapshot>, HandleSnapshot> judged,
            Thresholds limits) {
        return sites.stream()
                .flatMap(site -> jvm.shares(judged.apply(site)).stream()
                        .map(share -> new Suspect(
                                jvm,
                                site,
                                share,
                                jvm.stack(site.siteId()),
                                jvm.handles().kind(site.last().kind()))))
                .filter(site -> site.last().live() + site.last().late() > 0)
                .filter(site -> families.contains(site.kind().traits().family()) && !isNeverALeak(site, limits));
    }

    private Optional<Draft> judge(Suspect site, Thresholds limits, boolean brokeDown) {
        long minGrowth = limits.value(MIN_GROWTH);
        Optional<Crowd> crowd = crowd(site, limits);
        if (crowd.isEmpty() && site.kind().traits().collectable()) {
            return isOneOfHundreds(site, limits)
                    ? Optional.of(leaked(site, site.last().live(), false))
                    : judgeCollectable(site, limits);
        }
        Optional<Growth> growth =
                growth(site, minGrowth).or(() -> brokeDown ? growthBeforeDying(site, minGrowth) : Optional.empty());
        return crowd.isPresent() ? crowd.get().judge(this, site, growth) : judgeOneByOne(site, growth);
    }

    /** Handles that pile up for most of a run are a leak, even if their owner closes them as it shuts down. */
    private Optional<Draft> judgeSwept(Suspect site, long minGrowth) {
        long least = Math.max(LEAST_PILING_MILLIS, site.jvm().handles().span() / 2);
        return site.jvm()
                .growthJudge()
                .growthToHighest(site.counts(), minGrowth)
                .filter(growth -> growth.over().toMillis() >= least
                        && !site.kind().traits().collectable()
                        && !site.kind().traits().family().comesInCrowds()
                        && site.kind().traits().family() != KindTraits.Family.SEGMENT)
                .map(growth -> {
                    Verbs verbs = verbs(site);
                    Draft draft =
                            draft(site, Severity.WARNING, site.last().live(), verbs.ended() + " only at the very end");
                    draft.problem = "swept";
                    // Their blocks are gone, and cannot be measured.
                    draft.explains = draft.count * MOST_FOR_A_HANDLE;
                    draft.evidence.add("they piled up until the JVM shut down");
                    LeakDrafts.addGrowth(draft, growth);
                    return draft;
                });
    }

    private Optional<Draft> judgeOneByOne(Suspect site, Optional<Growth> growth) {
        Jvm jvm = site.jvm();
        HandleSnapshot last = site.last();
        boolean piling = growth.isPresent() || UntrackedHandles.filledLedger(jvm, last);
        // The JDK may leave its own handles to its cleaners.
        boolean dropped = last.lost() + last.late() > 0 && !site.isJdksOwn();
        boolean ended = jvm.ending().wasRecorded();
        if (!piling && !dropped && (!ended || isKeptOnPurpose(site))) {
            return Optional.empty();
        }

        // In a running JVM, what is live beside the dropped ones may be in use.
        long lost = Math.round((double) last.lost() * last.live() / Math.max(1, last.confirmed()));
        long count = last.late() + (piling || ended ? last.live() : lost);
        boolean certain = (piling || dropped || isLeftInCheck(site))
                && !UntrackedHandles.areAnotherSites(jvm, site.counts().last());
        Draft draft = certain ? leaked(site, count, dropped || last.dropped()) : leftOpen(site, count);
        growth.ifPresent(found -> LeakDrafts.addGrowth(draft, found));
        return Optional.of(draft);
    }

    Draft leaked(Suspect site, long count, boolean dropped) {
        return dropped || site.jvm().ending().endedByItself() || site.jvm().wasCheckedToTheEnd()
                ? draft(site, Severity.WARNING, count, "never " + verbs(site).ended())
                : piling(site, Severity.WARNING, count);
    }

    Draft leftOpen(Suspect site, long count) {
        Draft draft = draft(site, Severity.INFO, count, "still " + verbs(site).live() + " at the end");
        draft.certainty = Certainty.SUSPECTED;
        return draft;
    }

    /** What the collector frees may wait for it in any number. Only what outlasts collections is kept by the program. */
    private Optional<Draft> judgeCollectable(Suspect site, Thresholds limits) {
        Jvm jvm = site.jvm();
        HandleSnapshot last = site.last();
        boolean large = last.liveSize() >= limits.value(MIN_HELD);
        boolean shownEarly = jvm.isService() && last.liveSize() >= limits.value(MIN_HELD) / EARLY_SHARE;
        Optional<Growth> growth = growth(site, limits.value(MIN_GROWTH));
        Optional<Growth> old = growth.filter(
                found -> found.over().toMillis() >= LEAST_PILING_MILLIS && !GrowthJudge.isTurningOver(last, found));
        Optional<Growth> kept = old.filter(found ->
                jvm.heap().wasCollectedThroughout(found.over(), jvm.handles().lastTime()));
        Optional<Urgency> urgency = kept.filter(
                        found -> large || shownEarly || found.rise() >= limits.value(MIN_REFERENCES))
                .map(found -> jvm.bounds()
                        .of(List.of(), site.stack())
                        .map(limit -> Urgency.ofBounded(jvm, limit))
                        .orElseGet(() -> Urgency.ofDirectBuffers(
                                jvm, limits, found.times((double) last.liveSize() / last.live()))));
        if (urgency.isEmpty() && !large && !(shownEarly && old.isPresent())) {
            return Optional.empty();
        }
        Draft draft = urgency.map(found -> piling(site, found.severity(), last.live()))
                .orElseGet(() -> draft(
                        site,
                        Severity.INFO,
                        last.live(),
                        "still held " + site.jvm().ending().lastMoment()));
        draft.certainty = Certainty.SUSPECTED;
        growth.ifPresent(found -> {
            LeakDrafts.addGrowth(draft, found);
            draft.evidence.add(
                    kept.isPresent()
                            ? "across collections"
                            : "with too few collections to tell whether they are garbage");
        });
        urgency.ifPresent(found -> found.explainIn(draft));
        return Optional.of(draft);
    }

    private static Optional<Growth> growth(Suspect site, long minGrowth) {
        Jvm jvm = site.jvm();
        return jvm.growthJudge()
                .growth(
                        site.counts(),
                        minGrowth,
                        () -> List.of(jvm.handles().level(site.last().kind(), jvm.wasAttachedTo())));
    }

    /** A JVM that thrashes in a full heap, or writes a crash report, opens nothing. That is no levelling off. */
    private static Optional<Growth> growthBeforeDying(Suspect site, long minGrowth) {
        Handles handles = site.jvm().handles();
        long stopped = handles.lastOpen(site.last().kind());
        return site.jvm()
                .growthJudge()
                .growthAt(site.counts(), stopped, minGrowth)
                .filter(growth -> handles.lastTime() - stopped <= growth.over().toMillis());
    }

    private boolean isLeftInCheck(Suspect site) {
        return site.jvm().wasCheckedToTheEnd() && !mayBeLibrarysOneOff(site);
    }

    Draft piling(Suspect site, Severity severity, long count) {
        Draft draft = draft(site, severity, count, Draft.piling(site.kind().noun()));
        draft.certainty = Certainty.SUSPECTED;
        return draft;
    }

    private Draft draft(Suspect site, Severity severity, long count, String fate) {
        return draft(site, severity, count, Draft.passive(site.kind().noun(), fate));
    }

    private Draft draft(Suspect site, Severity severity, long count, LongFunction<String> summary) {
        HandleSnapshot last = site.last();
        Verbs verbs = verbs(site);
        Draft draft = new Draft(this, severity, last.kind(), site.stack(), count, summary);
        draft.since = last.time() - last.oldestAge().toMillis();
        draft.partBeforeWindow = site.counts()
                .partBeforeWindow(
                        site.isLatest() ? site.counts().last() : site.counts().highest());
        draft.estimated = last.isEstimate();
        // Early recordings hold these names with their secrets still in them.
        draft.examples = last.examples().lines().map(Secrets::removeFrom).toList();
        draft.nativeStack = site.jvm().nativeStack(last.siteId());
        draft.lastUse = site.share().lastUse();
        draft.lastUseLeads = site.share().leads();
        draft.heldBy = last.heldBy().lines().toList();
        draft.trend = site.late() > 0 ? List.of() : site.counts().series().points();
        LeakDrafts.addEvidence(draft, site, verbs);
        if (!site.kind().traits().collectable()) {
            LeakDrafts.addFates(draft, last, verbs);
        }
        addAdvice(draft, site);
        // The count may include handles that were freed late, and may leave out some live ones.
        draft.bytes = Math.round((double) last.liveSize() * (count - site.late()) / Math.max(1, last.live()))
                + (site.late() > 0 ? last.lateSize() : 0);
        long resident = site.jvm().process().resident().last();
        draft.untouched = resident > 0 && site.late() == 0 && site.isLatest() ? Math.max(0, draft.bytes - resident) : 0;
        draft.explains = severity == Severity.WARNING ? count * mostBytesOfOne(site) : 0;
        return draft;
    }

    /** Says so when the fault may be a library's own. */
    private void addAdvice(Draft draft, Suspect site) {
        site.jar().ifPresent(name -> draft.details.put("jar", name));
        Optional<String> blame = 2 * site.last().forgotten() > site.last().confirmed()
                ? Optional.of("Their owners were closed, and the library did not free them: that is the library's own"
                        + " fault, unless it demands another order of closing.")
                : site.jar().filter(jar -> !draft.lastUseLeads).flatMap(jar -> blame(site, jar));
        String advice = LibraryAdvice.of(id(), site.stack()).orElse(site.kind().advice());
        draft.advice = blame.map(sentence -> sentence + ' ').orElse("")
                + (advice.isEmpty()
                        ? "Close it on every path, in a finally block or with try-with-resources."
                        : advice);
    }
}
