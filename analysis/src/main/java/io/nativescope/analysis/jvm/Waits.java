package io.nativescope.analysis;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One JVM's long waits for MPI requests. */
final class Waits {
    private static final int NAMED = 4;

    private record Wait(
            long siteId,
            String operation,
            String communicator,
            long peer,
            long tag,
            long since,
            Duration waited,
            boolean polled) {
        String words(int rank) {
            String whom = peer < -1 ? "" : peer == -1 ? " from any rank" : " with rank " + peer;
            String what = tag < -1 ? "" : tag == -1 ? ", any tag," : ", tag " + tag + ',';
            return (rank < 0 ? "" : "rank " + rank + ' ') + (polled ? "polled " : "waited for ") + operation + whom
                    + what + " on " + communicator + " since " + Instant.ofEpochSecond(since / 1000) + " ("
                    + Words.duration(waited) + ')';
        }
    }

    /** The waits in the latest look. Each with how many requests are alike. */
    private final Map<Wait, Integer> current = new HashMap<>();

    private final Map<Long, Latest<Wait>> longest = new TreeMap<>();
    private long look;

    void accept(String type, Event event) {
        if (!type.equals("MpiWait") && !type.equals("MpiSnapshot")) {
            return;
        }
        if (event.number("look") > look) {
            look = event.number("look");
            current.clear();
        }
        if (type.equals("MpiWait")) {
            Duration waited = Duration.ofNanos(event.nanos("waited"));
            Wait wait = new Wait(
                    event.number("siteId"),
                    event.text("operation"),
                    event.text("communicator"),
                    event.number("peer"),
                    event.number("tag"),
                    event.time() - waited.toMillis(),
                    waited,
                    event.flag("polled"));
            if (event.number("look") == look) {
                current.merge(wait, 1, Integer::sum);
            }
            if (!wait.polled()) {
                longest.computeIfAbsent(wait.siteId(), id -> new Latest<>()).offer(waited.toMillis(), wait);
            }
        }
    }

    List<Claim> claims(Jvm jvm, Thresholds thresholds) {
        Map<Long, List<Wait>> bySite = new TreeMap<>();
        current.forEach((wait, count) -> bySite.computeIfAbsent(wait.siteId(), id -> new ArrayList<>())
                .addAll(Collections.nCopies(count, wait)));
        List<Claim> claims = new ArrayList<>();
        bySite.values().forEach(waits -> {
            // A program may poll for a message that is meant to be rare, so polling alone is never a warning.
            boolean grave = waits.stream()
                    .anyMatch(wait -> !wait.polled() && wait.waited().compareTo(thresholds.stall()) >= 0);
            if (grave || !jvm.ending().equals(Ending.EXIT)) {
                claims.add(claim(jvm, grave ? Severity.WARNING : Severity.INFO, waits, "still being waited for"));
            }
        });
        longest.forEach((siteId, wait) -> {
            if (!bySite.containsKey(siteId) && wait.value().waited().compareTo(thresholds.stall()) >= 0) {
                claims.add(claim(jvm, Severity.INFO, List.of(wait.value()), "slow to complete"));
            }
        });
        return claims;
    }

    private static Claim claim(Jvm jvm, Severity severity, List<Wait> waits, String state) {
        List<Wait> sorted = waits.stream()
                .sorted(Comparator.comparing(Wait::waited)
                        .reversed()
                        .thenComparing(Wait::peer)
                        .thenComparing(Wait::tag))
                .toList();
        Wait worst = sorted.get(0);
        Claim claim = new Claim(
                Rule.MPI_REQUEST_STALLED,
                severity,
                "mpi.request",
                jvm.stack(worst.siteId()),
                waits.size(),
                Claim.passive("MPI request", state));
        claim.advice =
                "See what the peer was doing: it may have ended, be waiting too, or use another tag or communicator.";
        claim.perRank = sorted.stream()
                .map(wait -> wait.words(jvm.rank()))
                .distinct()
                .limit(NAMED)
                .toList();
        claim.details.put("operation", worst.operation());
        claim.details.put("peer", worst.peer());
        claim.details.put("tag", worst.tag());
        claim.details.put("since", Instant.ofEpochMilli(worst.since()).toString());
        return claim;
    }
}
