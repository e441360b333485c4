package io.nativescope.diff;

import io.nativescope.analysis.Fingerprints;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import io.nativescope.top.Holding;
import io.nativescope.top.Measure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * How the lines' holdings of one sort have changed.
 *
 * @param sites the greatest rise first, and the greatest fall last
 * @param unlisted the sum of the changes that are too small to tell from noise
 * @param earlier what the earlier side holds, at the later one's lines
 */
public record SiteChanges(Measure measure, List<Site> sites, long unlisted, List<Holding> earlier) {
    private static final long LEAST_BYTES = 64 << 10;

    /** One large block beside a few samples is no noise, whatever their number suggests. */
    private static final long NEVER_NOISE_BYTES = 16 << 20;

    private static final int STANDARD_ERRORS = 3;
    private static final Pattern VERSION = Pattern.compile("-\\d[\\d.-]*(?=\\.(so|dll|dylib))|(?<=\\.so)[.\\d]+");

    /** What has become of a site. */
    public enum Change {
        NEW,
        LARGER,
        SMALLER,
        GONE;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One line's change.
     *
     * @param largest its largest holding, on the later side if that has one
     * @param movedFrom its earlier line, if that was another
     */
    public record Site(Holding largest, Optional<Frame> movedFrom, long before, long after) {
        public Change change() {
            return before == 0
                    ? Change.NEW
                    : after == 0 ? Change.GONE : after > before ? Change.LARGER : Change.SMALLER;
        }
    }

    /** What one side has at one line. */
    private static final class Sum {
        private Holding largest;
        private long amount;

        /** The parts of one site err together. */
        private final Map<List<Object>, Double> errors = new HashMap<>();

        void add(Holding holding, Measure measure) {
            largest = largest == null || measure.of(holding) > measure.of(largest) ? holding : largest;
            amount += measure.of(holding);
            errors.merge(
                    List.of(holding.jvm(), holding.stack()),
                    measure.of(holding) * holding.exactness().error(),
                    Double::sum);
        }

        double variance(Comparison.Divisor divisor) {
            return errors.values().stream().mapToDouble(error -> error * error).sum() / divisor.jvms() / divisor.jvms();
        }
    }

    static SiteChanges of(Measure measure, Comparison sides) {
        List<Holding> before = sides.before().holdings().get(measure);
        List<Holding> after = sides.after().holdings().get(measure);
        boolean sameRuns = sides.before().isOfSameRunsAs(sides.after());
        MovedLines moves = sameRuns ? new MovedLines() : new MovedLines(before, after, measure);
        Map<List<Object>, Sum[]> byLine = new HashMap<>();
        Function<Holding, Sum[]> sums =
                holding -> byLine.computeIfAbsent(line(holding), key -> new Sum[] {new Sum(), new Sum()});
        List<Holding> earlier = new ArrayList<>();
        for (Holding holding : before) {
            Holding moved = holding.at(moves.inLater(holding.stack()));
            earlier.add(moved);
            sums.apply(moved)[0].add(holding, measure);
        }
        after.forEach(holding -> sums.apply(holding)[1].add(holding, measure));

        List<Site> sites = new ArrayList<>();
        long unlisted = 0;
        for (Sum[] both : byLine.values()) {
            Site site = site(both[0], both[1], sides);
            // Two times of one run share the samples that have stayed, and so their errors.
            double variance = Math.abs(
                    both[1].variance(sides.ofAfter()) + (sameRuns ? -1 : 1) * both[0].variance(sides.ofBefore()));
            if (isReal(Math.abs(site.after - site.before), Math.sqrt(variance), measure)) {
                sites.add(site);
            } else {
                unlisted += site.after - site.before;
            }
        }
        sites.sort(Comparator.<Site>comparingLong(site -> site.before - site.after)
                .thenComparing(site -> site.largest.label()));
        return new SiteChanges(measure, sites, unlisted, earlier);
    }

    /** A library's file may have its version in its name. */
    private static List<Object> line(Holding holding) {
        Stack stack = holding.stack();
        return List.of(
                VERSION.matcher(holding.what()).replaceAll(""),
                stack.lead(),
                stack.lead()
                        .map(lead -> Fingerprints.call(
                                stack, stack.frames().size() - stack.fromLead().size())));
    }

    private static Site site(Sum before, Sum after, Comparison sides) {
        Holding largest = after.largest != null ? after.largest : before.largest;
        Optional<Frame> movedFrom = Optional.ofNullable(before.largest)
                .flatMap(holding -> holding.stack().lead())
                .filter(line ->
                        line.line() != largest.stack().lead().orElseThrow().line());
        return new Site(
                largest,
                movedFrom,
                sides.ofBefore().divide(before.amount),
                sides.ofAfter().divide(after.amount));
    }

    private static boolean isReal(long change, double error, Measure measure) {
        return measure == Measure.BYTES
                ? change >= NEVER_NOISE_BYTES || change >= LEAST_BYTES && change > STANDARD_ERRORS * error
                : change > STANDARD_ERRORS * error;
    }
}
