package io.nativescope.analysis;

import io.nativescope.analysis.SiteCounts.Snapshot;
import java.util.List;
import java.util.Optional;

/** Decides which of a JVM's live handles are leaks. */
final class Leaks {
    private static final int IN_FLIGHT = 100;

    /** The kinds that share a rule, and the words for them. */
    private enum Family {
        HANDLE(Rule.HANDLE_LEAK, "opened", "open", "closed", "collected and never freed"),
        PIN(Rule.PIN_LEAK, "taken", "held", "released", "lost"),
        REFERENCE(Rule.GLOBAL_REF_LEAK, "made", "held", "deleted", "lost"),
        REQUEST(Rule.MPI_REQUEST_LEAK, "posted", "pending", "completed or freed", "dropped, or left at Finalize");

        final Rule rule;
        final String begun;
        final String live;
        final String ended;
        final String lost;

        Family(Rule rule, String begun, String live, String ended, String lost) {
            this.lost = lost;
            this.rule = rule;
            this.begun = begun;
            this.live = live;
            this.ended = ended;
        }

        static Family of(String kind) {
            return switch (kind) {
                case "jni.array-elements", "jni.string-chars" -> PIN;
                case "jni.global-ref", "jni.weak-ref" -> REFERENCE;
                case "mpi.request" -> REQUEST;
                default -> HANDLE;
            };
        }
    }

    private final Jvm jvm;
    private final Handles handles;
    private final Thresholds thresholds;

    Leaks(Jvm jvm, Handles handles, Thresholds thresholds) {
        this.jvm = jvm;
        this.handles = handles;
        this.thresholds = thresholds;
    }

    List<Claim> claims() {
        return handles.withLiveHandles().stream()
                .flatMap(site -> judge(site).stream())
                .toList();
    }

    private Optional<Claim> judge(SiteCounts site) {
        Snapshot last = site.last();
        Stack stack = jvm.stack(site.siteId());
        Family family = Family.of(last.kind());
        if (family == Family.REFERENCE && last.live() < thresholds.minReferences()) {
            return Optional.empty();
        }
        Series series = site.series();
        Optional<Growth> growth =
                Growth.find(series, handles.lastTime(), thresholds.minGrowth()).filter(found -> site.hasOwnGrowth());
        boolean proven = growth.isPresent() || last.lost() > 0 || filledLedger(last);
        if (!proven && (jvm.ending().equals(Ending.UNKNOWN) || isCache(family, stack, last))) {
            return Optional.empty();
        }
        boolean certain = proven || jvm.isChecking() && jvm.ending().equals(Ending.EXIT);
        Claim claim = new Claim(
                family.rule,
                certain ? Severity.WARNING : Severity.INFO,
                last.kind(),
                stack,
                last.live(),
                Claim.passive(
                        handles.noun(last.kind()),
                        certain ? "never " + family.ended : "still " + family.live + " at the end"));
        claim.estimated = last.isEstimate();
        claim.advice = handles.advice(last.kind());
        claim.examples = last.examples().lines().toList();
        claim.trend = series.points();
        addEvidence(claim, family, last);
        growth.ifPresent(found -> addGrowth(claim, found));
        return Optional.of(claim);
    }

    private void addEvidence(Claim claim, Family family, Snapshot last) {
        claim.evidence.add(origin(family, claim.stack));
        if (last.isEstimate()) {
            claim.evidence.add("estimated from " + Words.count(last.confirmed(), "sampled stack"));
        }
        if (jvm.ending().equals(Ending.EXIT)) {
            claim.evidence.add("still " + family.live + " at exit");
        } else if (!jvm.ending().equals(Ending.UNKNOWN)) {
            claim.evidence.add(
                    "still " + family.live + " when the JVM " + jvm.ending().words());
        }
        if (last.lost() > 0) {
            claim.evidence.add((last.lost() < last.confirmed() ? "some were " : "") + family.lost);
        }
        if (filledLedger(last)) {
            claim.evidence.add("they filled the ledger, so there may be many more");
        }
    }

    /** Once the ledger is full, the site that filled it can no longer be seen to grow. */
    private boolean filledLedger(Snapshot last) {
        return handles.total(last.kind())
                .filter(total -> total.untracked() > 0
                        && last.live() != total.untracked()
                        && 2 * last.live() > total.live() - total.untracked()
                        && total.untracked() > last.live() / 4)
                .isPresent();
    }

    private static boolean isCache(Family family, Stack stack, Snapshot last) {
        return switch (family) {
            case HANDLE, REQUEST -> stack.isLibrarySetUp();
            case REFERENCE -> stack.isOneTime();
            // Without a stack, a few pins cannot be told from calls in flight.
            case PIN ->
                stack.frames().isEmpty()
                        ? last.live() < IN_FLIGHT
                        : stack.frames().get(0).isJdk();
        };
    }

    private static String origin(Family family, Stack stack) {
        if (stack.frames().isEmpty()) {
            return "no stack is known";
        }
        boolean sampled = stack.frames().size() > 1 || stack.frames().get(0).line() == Frame.NATIVE;
        return family.begun + " by " + stack.callee() + (sampled ? "" : ", from a caller that is not known");
    }

    private static void addGrowth(Claim claim, Growth growth) {
        claim.evidence.add("growing " + Words.rate(growth.perSecond()) + " (from " + Words.number(growth.from())
                + " to " + Words.number(growth.to()) + " in " + Words.duration(growth.over()) + ')');
        claim.details.put("growthPerSecond", Math.round(growth.perSecond() * 1000) / 1000.0);
    }
}
