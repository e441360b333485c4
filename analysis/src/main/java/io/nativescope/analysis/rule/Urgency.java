package io.nativescope.analysis.rule;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.ProcessMemory;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Whether growth that nothing proves to be a leak is a warning yet. Every service grows as it warms up, so there it must have
 * lasted, be fast, or be heading for a limit.
 *
 * @param reason a phrase for the evidence, or empty
 */
public record Urgency(Severity severity, String reason) {
    public static final Threshold LASTING = Threshold.time(
            "lasting-growth",
            "Lasting growth",
            "How long a service's memory or threads must grow slowly before that is a warning.",
            Duration.ofMinutes(10));

    public static final Urgency NOW = new Urgency(Severity.WARNING, "");
    public static final Urgency TOO_FEW = new Urgency(Severity.INFO, "too few for a warning so far");

    private static final long FAST_BYTES_A_SECOND = 1 << 20;
    private static final long LEAST_FAST_BYTES = 16 << 20;
    private static final int FAST_THREADS_A_SECOND = 2;
    private static final Duration HORIZON = Duration.ofHours(6);
    /** A pace is trusted for this many times as long as it has been seen. */
    private static final int FORESIGHT = 30;

    public static Urgency ofNativeMemory(Jvm jvm, Thresholds limits, Growth bytes) {
        boolean isFast = bytes.perSecond() >= FAST_BYTES_A_SECOND && bytes.rise() >= LEAST_FAST_BYTES;
        return reaching("the container's limit", jvm.process().roomInContainer(), bytes)
                .orElseGet(() -> isFast ? NOW : byTime(jvm, limits, bytes));
    }

    public static Urgency ofDirectBuffers(Jvm jvm, Thresholds limits, Growth bytes) {
        return reaching("the limit on direct buffers", jvm.process().roomForDirectBuffers(), bytes)
                .orElseGet(() -> ofNativeMemory(jvm, limits, bytes));
    }

    /** For memory that a library limits by itself. That is no help if the container's limit comes first. */
    public static Urgency ofBounded(Jvm jvm, String limit) {
        boolean isNearlyFull = jvm.process()
                .limit()
                .filter(container -> 10 * container.used() >= 9 * container.bytes())
                .isPresent();
        return new Urgency(
                isNearlyFull ? Severity.WARNING : Severity.INFO,
                "bounded by " + limit + (isNearlyFull ? ", but the container is nearly full" : ""));
    }

    public static Urgency ofThreads(Jvm jvm, Thresholds limits, Growth threads) {
        return threads.perSecond() >= FAST_THREADS_A_SECOND ? NOW : byTime(jvm, limits, threads);
    }

    /**
     * For what a service also gains as it takes up its load, such as connections. No pace is fast enough by itself.
     *
     * @param growth in the unit of {@code use}
     */
    public static Urgency ofLimited(Jvm jvm, Thresholds limits, Growth growth, ProcessMemory.Use use, String limit) {
        return reaching(limit, use.room(), growth).orElseGet(() -> {
            Urgency byTime = byTime(jvm, limits, growth);
            return byTime.isWarning() && use.room().isPresent()
                    ? reachingIn(timeLeft(use.room().getAsLong(), growth), limit)
                    : byTime;
        });
    }

    /** A heap is meant to be used, and fills fast at first. So while half of it is free, growth must both last and lead to the limit. */
    public static Urgency ofHeap(Jvm jvm, Thresholds limits, Growth bytes) {
        Urgency byTime = byTime(jvm, limits, bytes);
        long max = jvm.heap().max();
        if (!jvm.isService() || max == 0) {
            return byTime;
        }
        Optional<Urgency> reaching =
                reaching("the heap's limit", OptionalLong.of(Math.max(0, max - bytes.to())), bytes);
        return 2 * bytes.to() >= max
                ? reaching.orElse(byTime)
                : reaching.filter(soon -> byTime.isWarning())
                        .orElse(new Urgency(Severity.INFO, "far from the heap's limit of " + Words.bytes(max)));
    }

    /** A test run or a short job is over too soon for that wait, so there a quarter of the run is long enough. */
    public static Urgency byTime(Jvm jvm, Thresholds limits, Growth growth) {
        Duration lasting = limits.time(LASTING);
        boolean hasLasted = growth.over().compareTo(lasting) >= 0
                || !jvm.isService() && growth.over().multipliedBy(4).compareTo(jvm.span()) >= 0;
        return hasLasted
                ? NOW
                : new Urgency(
                        Severity.INFO,
                        "it may level off, and is a warning once it has lasted " + Words.duration(lasting));
    }

    private static Optional<Urgency> reaching(String limit, OptionalLong room, Growth bytes) {
        return room.stream()
                .mapToObj(left -> timeLeft(left, bytes))
                .filter(time -> time.compareTo(HORIZON) <= 0
                        && time.compareTo(bytes.over().multipliedBy(FORESIGHT)) <= 0)
                .map(time -> reachingIn(time, limit))
                .findFirst();
    }

    private static Duration timeLeft(long room, Growth growth) {
        return Duration.ofSeconds(1 + Math.round(room / growth.perSecond()));
    }

    private static Urgency reachingIn(Duration time, String limit) {
        return new Urgency(Severity.WARNING, "at this pace it reaches " + limit + " in " + Words.duration(time));
    }

    public boolean isWarning() {
        return severity == Severity.WARNING;
    }

    public void explainIn(Draft draft) {
        if (!reason.isEmpty()) {
            draft.evidence.add(reason);
        }
    }
}
