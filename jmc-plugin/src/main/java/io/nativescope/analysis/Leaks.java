package io.nativescope.analysis;

import io.nativescope.analysis.SiteCounts.Snapshot;
import java.util.List;
import java.util.Optional;

/** Decides which of a JVM's live handles are leaks. */
final class Leaks {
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
        Series series = site.series();
        Optional<Growth> growth =
                Growth.find(series, handles.lastTime(), thresholds.minGrowth()).filter(found -> site.hasOwnGrowth());
        boolean ended = !jvm.ending().equals(Ending.UNKNOWN);
        boolean filledLedger = filledLedger(last);
        if (growth.isEmpty() && !filledLedger && (!ended || stack.isLibrarySetUp())) {
            return Optional.empty();
        }
        boolean certain = growth.isPresent()
                || filledLedger
                || jvm.isChecking() && jvm.ending().equals(Ending.EXIT);
        Claim claim = new Claim(
                Rule.HANDLE_LEAK,
                certain ? Severity.WARNING : Severity.INFO,
                last.kind(),
                stack,
                last.live(),
                Claim.passive(handles.noun(last.kind()), certain ? "never closed" : "still open at the end"));
        claim.estimated = last.isEstimate();
        claim.advice = handles.advice(last.kind());
        claim.examples = last.examples().lines().toList();
        claim.trend = series.points();
        claim.evidence.add(origin(stack));
        if (ended) {
            claim.evidence.add(
                    jvm.ending().equals(Ending.EXIT)
                            ? "still open at exit"
                            : "still open when the JVM " + jvm.ending().words());
        }
        if (filledLedger) {
            claim.evidence.add("they filled the ledger, so there may be many more");
        }
        growth.ifPresent(found -> addGrowth(claim, found));
        if (last.isEstimate()) {
            claim.evidence.add("estimated from " + Words.count(last.confirmed(), "sampled stack"));
        }
        return Optional.of(claim);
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

    private static String origin(Stack stack) {
        return switch (stack.frames().size()) {
            case 0 -> "no stack is known";
            case 1 -> "opened by " + stack.callee() + ", from a caller that is not known";
            default -> "opened by " + stack.callee();
        };
    }

    private static void addGrowth(Claim claim, Growth growth) {
        claim.evidence.add("growing " + Words.rate(growth.perSecond()) + " (from " + Words.number(growth.from())
                + " to " + Words.number(growth.to()) + " in " + Words.duration(growth.over()) + ')');
        claim.details.put("growthPerSecond", Math.round(growth.perSecond() * 1000) / 1000.0);
    }
}
