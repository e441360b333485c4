package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.site.GrowthJudge;
import io.nativescope.analysis.trend.Growth;
import java.util.Optional;
import java.util.function.Function;

/**
 * Judges a site of what every program has some of, such as descriptors or class loaders. Only their number tells.
 *
 * @param size how many there are at the site's line, live or freed late
 * @param leastLeft so many at the end of a checked run are a warning
 * @param leastDropped and so many at any time, if the program can no longer close them or has left that to others
 * @param leastRise a smaller rise is at most info
 * @param hasRunOut whether the JVM has run out of what these take
 * @param urgency weighs the growth of the whole line
 */
public record Crowd(
        long size,
        long leastLeft,
        long leastDropped,
        long leastRise,
        boolean hasRunOut,
        Function<Growth, Urgency> urgency) {
    public static final Threshold MIN_LEFT = Threshold.count(
            "min-left",
            "Least left at the end",
            "Report a line that leaves this many descriptors, mappings, threads or class loaders at the end of a checked run.",
            200);

    /** In a service, growth is shown from this part of the least rise. */
    private static final int EARLY_SHARE = 5;

    Optional<Draft> judge(LeakRule rule, Suspect site, Optional<Growth> anyGrowth) {
        Jvm jvm = site.jvm();
        HandleSnapshot last = site.last();
        long count = last.live() + last.late();
        double lineToSite = (double) size / count;
        Optional<Growth> growth = anyGrowth.filter(found -> found.over().toMillis() >= LeakRule.LEAST_PILING_MILLIS
                // The age of those that have no stack is not known.
                && (site.stack().frames().isEmpty() || !GrowthJudge.isTurningOver(last, found)));
        Optional<Urgency> weighed = growth.flatMap(found -> weigh(site, found.times(lineToSite)));
        boolean dropped = (last.lost() + last.late()) * lineToSite >= leastDropped && !site.isJdksOwn();
        boolean areLeft = areLeft(site);
        Draft draft;
        if (dropped || areLeft && jvm.wasCheckedToTheEnd() || hasRunOut) {
            boolean isOver = jvm.ending().wasRecorded() || hasRunOut;
            draft = rule.leaked(site, isOver ? count : last.lost() + last.late(), dropped);
        } else if (weighed.isPresent()) {
            draft = rule.piling(site, weighed.get().severity(), last.live());
        } else if (areLeft && jvm.ending().wasRecorded()) {
            draft = rule.leftOpen(site, count);
        } else {
            return Optional.empty();
        }
        growth.ifPresent(found -> LeakDrafts.addGrowth(draft, found));
        weighed.filter(found -> found.severity() == draft.severity).ifPresent(found -> found.explainIn(draft));
        return Optional.of(draft);
    }

    /** Of what the collector frees, only a collection tells whether it is garbage. */
    private boolean areLeft(Suspect site) {
        return size >= leastLeft
                && !site.stack().isInInitialiser()
                && !site.stack().frames().isEmpty()
                && (!site.kind().traits().collectable() || site.jvm().heap().wasAskedToCollect());
    }

    private Optional<Urgency> weigh(Suspect site, Growth growth) {
        Jvm jvm = site.jvm();
        if (growth.rise() < leastRise) {
            return Optional.of(Urgency.TOO_FEW)
                    .filter(early -> jvm.isService() && EARLY_SHARE * growth.rise() >= leastRise);
        }
        if (site.last().heldBy().contains("Reference.referent")) {
            return Optional.of(new Urgency(Severity.INFO, "only a soft reference holds them"));
        }
        if (site.kind().traits().collectable()
                && !jvm.heap()
                        .wasOldCollectedThroughout(growth.over(), jvm.handles().lastTime())) {
            return Optional.of(new Urgency(Severity.INFO, "with too few collections to tell whether they are garbage"))
                    .filter(unsure -> jvm.isService());
        }
        return Optional.of(urgency.apply(growth));
    }
}
