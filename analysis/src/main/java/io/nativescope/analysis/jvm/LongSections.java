package io.nativescope.analysis;

import io.nativescope.analysis.Recorded.Pinned;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One JVM's critical sections, and the collections that waited for them. */
final class Sections {
    private static final String KIND = "jni.critical";

    private record Longs(
            String library,
            String symbol,
            String array,
            long arraySize,
            long count,
            long stillHeld,
            Duration longest,
            Duration total) {}

    /** The JDK's own account of the collections that waited for one stack. */
    private record Delays(long count, Duration longest) {
        Delays plus(Delays other) {
            return new Delays(count + other.count, longest.compareTo(other.longest) > 0 ? longest : other.longest);
        }
    }

    private final Map<Long, Latest<Longs>> sites = new TreeMap<>();
    private final Map<String, Latest<Pinned>> totals = new TreeMap<>();
    private final Map<List<Frame>, Delays> delays = new HashMap<>();

    void accept(String type, Event event) {
        switch (type) {
            case "LongSections" ->
                sites.computeIfAbsent(event.number("siteId"), id -> new Latest<>())
                        .offer(
                                event.number("revision"),
                                new Longs(
                                        event.text("library"),
                                        event.text("symbol"),
                                        event.text("array"),
                                        event.number("arraySize"),
                                        event.number("count"),
                                        event.number("stillHeld"),
                                        Duration.ofNanos(event.nanos("longest")),
                                        Duration.ofNanos(event.nanos("total"))));
            case "PinSnapshot" -> {
                Pinned pinned = new Pinned(
                        event.text("library"), event.text("symbol"), event.number("count"), event.nanos("total"));
                totals.computeIfAbsent(pinned.library() + ' ' + pinned.symbol(), key -> new Latest<>())
                        .offer(pinned.count(), pinned);
            }
            case "jdk.GCLocker" ->
                delays.merge(event.stack(), new Delays(1, Duration.ofNanos(event.nanos("duration"))), Delays::plus);
            default -> {}
        }
    }

    /** The most time first. */
    List<Pinned> totals() {
        return totals.values().stream()
                .map(Latest::value)
                .sorted(Comparator.comparing(pinned -> -pinned.totalNanos()))
                .toList();
    }

    List<Claim> claims(Jvm jvm, Thresholds thresholds) {
        List<Claim> claims = new ArrayList<>();
        sites.forEach((siteId, latest) -> {
            Longs longs = latest.value();
            Stack stack = jvm.stack(siteId);
            // The JDK's zip code pins all the time, so on a busy machine it is often caught losing its core.
            boolean inJdk = !stack.frames().isEmpty() && stack.frames().get(0).isJdk();
            Duration least = inJdk ? thresholds.sectionWarning() : thresholds.sectionInfo();
            boolean wasLong = longs.count() > 0 && longs.longest().compareTo(least) >= 0;
            if (longs.stillHeld() > 0 || wasLong && !(inJdk && stack.isLoadingClass())) {
                claims.add(claim(jvm, stack, longs, thresholds));
            }
        });
        if (!jvm.hasAgent()) {
            delays.forEach((frames, delay) -> {
                if (delay.longest().compareTo(thresholds.sectionInfo()) >= 0) {
                    claims.add(fromJdkAlone(Stack.of(frames), delay, thresholds));
                }
            });
        }
        return claims;
    }

    private Claim claim(Jvm jvm, Stack stack, Longs longs, Thresholds thresholds) {
        boolean stuck = longs.stillHeld() > 0;
        boolean waits = collectorWaits(jvm);
        boolean grave = stuck || waits && longs.longest().compareTo(thresholds.sectionWarning()) >= 0;
        String longest = Words.duration(longs.longest());
        Claim claim = new Claim(
                Rule.LONG_CRITICAL_SECTION,
                grave ? Severity.WARNING : Severity.INFO,
                KIND,
                stack,
                stuck ? longs.stillHeld() : longs.count(),
                stuck
                        ? Claim.passive("critical section", "never released")
                        : count -> Claim.passive("critical section", count == 1 ? "held for " : "held for up to ")
                                        .apply(count)
                                + longest);
        claim.advice = advice(stack, stuck);
        claim.evidence.add((longs.array().isEmpty() ? "" : longs.array() + ' ') + "held by " + longs.symbol() + " in "
                + longs.library());
        claim.evidence.add(stuck ? "still held after " + longest : Words.duration(longs.total()) + " in all");
        claim.evidence.add(jvm.collector() + (waits ? " has to wait for such sections" : " need not wait for it"));
        claim.details.put("library", longs.library());
        claim.details.put("symbol", longs.symbol());
        claim.details.put("array", longs.array());
        claim.details.put("arrayBytes", longs.arraySize());
        claim.details.put("longestMillis", longs.longest().toMillis());
        claim.details.put("totalMillis", longs.total().toMillis());
        claim.details.put("collectorWaits", waits);
        delays.entrySet().stream()
                .filter(delay -> passesThrough(delay.getKey(), stack))
                .map(Map.Entry::getValue)
                .reduce(Delays::plus)
                .ifPresent(delay -> addDelay(claim, delay));
        return claim;
    }

    private static Claim fromJdkAlone(Stack stack, Delays delay, Thresholds thresholds) {
        boolean grave = delay.longest().compareTo(thresholds.sectionWarning()) >= 0;
        Claim claim = new Claim(
                Rule.LONG_CRITICAL_SECTION,
                grave ? Severity.WARNING : Severity.INFO,
                KIND,
                stack,
                delay.count(),
                count -> Words.count(count, "critical section") + " stalled the collector");
        claim.advice = advice(stack, false);
        claim.evidence.add("held by " + stack.callee() + ", says the JDK's own GCLocker event");
        addDelay(claim, delay);
        return claim;
    }

    private static void addDelay(Claim claim, Delays delay) {
        claim.evidence.add("a collection waited " + Words.duration(delay.longest()));
        claim.details.put("delayMillis", delay.longest().toMillis());
    }

    private static boolean passesThrough(List<Frame> frames, Stack stack) {
        return stack.site()
                .filter(site -> frames.stream()
                        .anyMatch(frame -> frame.line() == site.line()
                                && frame.type().equals(site.type())
                                && frame.method().equals(site.method())))
                .isPresent();
    }

    /** Shenandoah pins regions, and so does G1 from JDK 22 (JEP 423). Epsilon never collects. */
    private static boolean collectorWaits(Jvm jvm) {
        return switch (jvm.collector()) {
            case "Shenandoah", "Epsilon" -> false;
            case "G1" -> jvm.javaFeature() < 22;
            default -> true;
        };
    }

    private static String advice(Stack stack, boolean stuck) {
        if (stuck) {
            return "Release it on every path out of the native method, and do not block while holding it.";
        }
        return stack.frames().stream().anyMatch(frame -> frame.type().endsWith("hdf5lib.H5"))
                ? "Use the overload of this read or write that takes isCriticalPinning, and pass false: it copies the"
                        + " array and lets the collector run."
                : "Pass a direct buffer, or work in smaller pieces, or use a collector that pins regions: G1 from JDK 22,"
                        + " or Shenandoah.";
    }
}
