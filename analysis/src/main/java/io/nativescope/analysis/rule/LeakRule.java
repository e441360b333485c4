package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.Handles;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.jvm.SiteCounts;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import java.util.List;
import java.util.Optional;

/** A rule that decides which of one family's live handles are leaks. */
public abstract class LeakRule extends Rule {
    public static final Threshold MIN_GROWTH =
            Threshold.count("min-growth", "Least growth", "The least rise in a site's live count that is growth.", 10);
    public static final Threshold MIN_REFERENCES = Threshold.count(
            "min-references",
            "Least global references",
            "Report a site only if it holds at least this many global references. Fewer are taken for a cache.",
            100);

    /** What is said of a handle: how it begins, stays and ends, and how the program loses it. */
    public record Verbs(String begun, String live, String ended, String lost) {}

    /** What is known of one site. */
    public record Suspect(Jvm jvm, SiteCounts counts, HandleSnapshot last, Stack stack, AgentEvents.Kind kind) {
        /** The library that holds the site's code, if it is not the program's own. */
        public Optional<String> jar() {
            return jvm.jar(counts.siteId());
        }
    }

    private final KindTraits.Family family;

    protected LeakRule(About about, KindTraits.Family family, Threshold... thresholds) {
        super(about, thresholds);
        this.family = family;
    }

    protected abstract Verbs verbs(Suspect site);

    /** Whether handles that are only live at the end, with no sign of growth, are kept on purpose. */
    protected abstract boolean isKeptOnPurpose(Suspect site);

    /** Whether the site is no leak, even if it grows. */
    protected boolean isNeverALeak(Suspect site, Thresholds limits) {
        return false;
    }

    /** A sentence on whose fault it is, for a site in a library's jar. */
    protected Optional<String> blame(Suspect site, String jar) {
        return Optional.empty();
    }

    @Override
    public final List<Draft> judge(Jvm jvm, Thresholds limits) {
        boolean brokeDown = jvm.brokeDown();
        return jvm.handles().suspects().stream()
                .map(site -> new Suspect(
                        jvm,
                        site,
                        site.last(),
                        jvm.stack(site.siteId()),
                        jvm.handles().kind(site.last().kind())))
                .filter(site -> site.kind().traits().family() == family && !isNeverALeak(site, limits))
                .flatMap(site -> judge(site, limits.value(MIN_GROWTH), brokeDown).stream())
                .toList();
    }

    private Optional<Draft> judge(Suspect site, long minGrowth, boolean brokeDown) {
        Jvm jvm = site.jvm();
        HandleSnapshot last = site.last();
        Optional<Growth> growth = site.counts()
                .growth(jvm.handles().lastTime(), minGrowth)
                .or(() -> brokeDown ? growthBeforeDying(site, minGrowth) : Optional.empty());
        boolean piling = growth.isPresent() || filledLedger(site);
        // The JDK may leave its own handles to its cleaners.
        boolean dropped = last.lost() + last.late() > 0 && !site.stack().isAllJdk();
        boolean ended = !jvm.ending().equals(Ending.UNKNOWN);
        if (!piling && !dropped && (!ended || isKeptOnPurpose(site))) {
            return Optional.empty();
        }

        // In a running JVM, what is live beside the dropped ones may be in use.
        long count = last.late() + (piling || ended || last.lost() > 0 ? last.live() : 0);
        Draft draft = draft(
                site,
                count,
                piling || dropped || jvm.isChecking() && jvm.ending().equals(Ending.EXIT));
        growth.ifPresent(found -> addGrowth(draft, found));
        return Optional.of(draft);
    }

    /** A JVM that thrashes in a full heap, or writes a crash report, opens nothing. That is no levelling off. */
    private static Optional<Growth> growthBeforeDying(Suspect site, long minGrowth) {
        Handles handles = site.jvm().handles();
        long stopped = handles.lastOpen(site.last().kind());
        return site.counts()
                .growthAt(stopped, minGrowth)
                .filter(growth -> handles.lastTime() - stopped <= growth.over().toMillis());
    }

    /** Once the ledger is full, the site that filled it can no longer be seen to grow. */
    private static boolean filledLedger(Suspect site) {
        HandleSnapshot last = site.last();
        return site.jvm()
                .handles()
                .total(last.kind())
                .filter(total -> total.untracked() > 0
                        && last.live() != total.untracked()
                        && 2 * last.live() > total.live() - total.untracked()
                        && total.untracked() > last.live() / 4)
                .isPresent();
    }

    private Draft draft(Suspect site, long count, boolean certain) {
        HandleSnapshot last = site.last();
        Verbs verbs = verbs(site);
        Draft draft = new Draft(
                this,
                certain ? Severity.WARNING : Severity.INFO,
                last.kind(),
                site.stack(),
                count,
                Draft.passive(
                        site.kind().noun(),
                        certain ? "never " + verbs.ended() : "still " + verbs.live() + " at the end"));
        draft.estimated = last.isEstimate();
        draft.examples = last.examples().lines().toList();
        draft.trend = last.late() > 0 ? List.of() : site.counts().series().points();
        addEvidence(draft, site, verbs);
        addFates(draft, last, verbs);
        addAdvice(draft, site);
        return draft;
    }

    private static void addEvidence(Draft draft, Suspect site, Verbs verbs) {
        HandleSnapshot last = site.last();
        Ending ending = site.jvm().ending();
        draft.evidence.add(origin(verbs, site.stack()));
        if (last.isEstimate()) {
            draft.evidence.add(
                    "estimated from " + Words.count(last.confirmed() + last.confirmedLate(), "sampled stack"));
        }
        if (last.live() > 0 && !ending.equals(Ending.UNKNOWN)) {
            draft.evidence.add((last.late() > 0 ? Words.number(last.live()) + ' ' : "") + "still " + verbs.live()
                    + (ending.equals(Ending.EXIT) ? " at exit" : " when the JVM " + ending.words()));
        }
        if (filledLedger(site)) {
            draft.evidence.add("they filled the ledger, so there may be many more");
        }
    }

    private static String origin(Verbs verbs, Stack stack) {
        if (stack.frames().isEmpty()) {
            return "no stack is known";
        }
        boolean sampled = stack.frames().size() > 1 || stack.frames().get(0).line() == Frame.NATIVE;
        return verbs.begun() + " by " + stack.callee() + (sampled ? "" : ", from a caller that is not known");
    }

    private static void addFates(Draft draft, HandleSnapshot last, Verbs verbs) {
        if (last.late() > 0) {
            draft.evidence.add(Words.number(last.late()) + " freed late by a cleaner or finalizer");
            draft.details.put("freedLate", last.late());
        }
        if (last.lost() > 0) {
            draft.evidence.add((last.lost() < last.confirmed() ? "some were " : "") + verbs.lost());
            draft.details.put("lost", last.lost());
        }
        if (last.liveSize() > 0) {
            draft.evidence.add("holding " + Words.bytes(last.liveSize()));
            draft.details.put("bytes", last.liveSize());
        }
    }

    private static void addGrowth(Draft draft, Growth growth) {
        draft.evidence.add("growing " + Words.rate(growth.perSecond()) + " (from " + Words.number(growth.from())
                + " to " + Words.number(growth.to()) + " in " + Words.duration(growth.over()) + ')');
        draft.details.put("growthPerSecond", Math.round(growth.perSecond() * 1000) / 1000.0);
    }

    /** Says so when the fault may be a library's own. */
    private void addAdvice(Draft draft, Suspect site) {
        site.jar().ifPresent(name -> draft.details.put("jar", name));
        Optional<String> blame = 2 * site.last().forgotten() > site.last().confirmed()
                ? Optional.of("Their owners were closed, and the library did not free them: that is the library's own"
                        + " fault, unless it demands another order of closing.")
                : site.jar().flatMap(jar -> blame(site, jar));
        String advice = site.kind().advice();
        draft.advice = blame.map(sentence -> sentence + ' ').orElse("")
                + (advice.isEmpty()
                        ? "Close it on every path, in a finally block or with try-with-resources."
                        : advice);
    }
}
