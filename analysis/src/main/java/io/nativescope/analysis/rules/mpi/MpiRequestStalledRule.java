package io.nativescope.analysis.rules.mpi;

import io.nativescope.analysis.event.AgentEvents.MpiWait;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Certainty;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.text.Times;
import io.nativescope.analysis.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Waits that have not ended, or took long. */
public final class MpiRequestStalledRule extends Rule {
    private static final Threshold STALL = Threshold.time(
            "stall",
            "MPI stall",
            "The shortest blocking wait for an MPI request that is a warning.",
            Duration.ofSeconds(10));
    private static final int NAMED = 4;

    public MpiRequestStalledRule() {
        super(
                new About(
                        "mpi-request-stalled",
                        "MPI request stalled",
                        "A request has been waited for too long.",
                        Area.MPI,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.NOTHING_MORE),
                STALL);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits) {
        Predicate<MpiWait> isLong = wait -> !wait.polled() && wait.waited().compareTo(limits.time(STALL)) >= 0;
        Map<Long, List<MpiWait>> current = jvm.waits().current();
        List<Draft> drafts = new ArrayList<>();
        for (List<MpiWait> waits : current.values()) {
            // A program may poll for a message that is meant to be rare, so polling alone is never a warning.
            boolean grave = waits.stream().anyMatch(isLong);
            if (grave || !jvm.ending().equals(Ending.EXIT)) {
                drafts.add(draft(jvm, grave ? Severity.WARNING : Severity.INFO, waits, "still being waited for"));
            }
        }
        jvm.waits().longest().stream()
                .filter(isLong.and(wait -> !current.containsKey(wait.siteId())))
                .forEach(wait -> drafts.add(draft(jvm, Severity.INFO, List.of(wait), "slow to complete")));
        return drafts;
    }

    @Override
    public boolean listsEvidence() {
        return true;
    }

    private Draft draft(Jvm jvm, Severity severity, List<MpiWait> waits, String state) {
        List<MpiWait> sorted = waits.stream()
                .sorted(Comparator.comparing(MpiWait::waited)
                        .reversed()
                        .thenComparing(MpiWait::peer)
                        .thenComparing(MpiWait::tag))
                .toList();
        MpiWait worst = sorted.get(0);
        Draft draft = new Draft(
                this,
                severity,
                "mpi.request",
                jvm.stack(worst.siteId()),
                waits.size(),
                Draft.passive("MPI request", state));
        draft.advice =
                "See what the peer was doing: it may have ended, be waiting too, or use another tag or communicator.";
        draft.perRank = sorted.stream()
                .map(wait -> words(wait, jvm.rank()))
                .distinct()
                .limit(NAMED)
                .toList();
        draft.certainty = Certainty.SUSPECTED;
        draft.since = since(worst).toEpochMilli();
        draft.details.put("operation", worst.operation());
        draft.details.put("peer", worst.peer());
        draft.details.put("tag", worst.tag());
        draft.details.put("since", since(worst).toString());
        return draft;
    }

    private static String words(MpiWait wait, int rank) {
        String whom = wait.peer() < -1 ? "" : wait.peer() == -1 ? " from any rank" : " with rank " + wait.peer();
        String what = wait.tag() < -1 ? "" : wait.tag() == -1 ? ", any tag," : ", tag " + wait.tag() + ',';
        return (rank < 0 ? "" : "rank " + rank + ' ') + (wait.polled() ? "polled " : "waited for ") + wait.operation()
                + whom
                + what + " on " + wait.communicator() + " since " + Times.whole(since(wait)) + " ("
                + Words.duration(wait.waited()) + ')';
    }

    private static Instant since(MpiWait wait) {
        return Instant.ofEpochMilli(wait.time() - wait.waited().toMillis());
    }
}
