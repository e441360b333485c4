package io.nativescope.gate;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.analysis.text.Words;
import io.nativescope.files.Problem;
import io.nativescope.files.Suppressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a report shows.
 *
 * @param findings those that are not suppressed: the worst first, and the baseline's last
 * @param unwatched the libraries that the baseline watched and these recordings did not
 * @param problems what could not be read or judged
 * @param notes JVMs that had written nothing yet
 * @param earlier how many lines have a warning from before the window
 */
public record Verdict(
        List<RecordedJvm> recordings,
        List<Judged> findings,
        List<Suppressed> suppressed,
        boolean hasBaseline,
        List<Baseline.Entry> fixed,
        List<String> unwatched,
        List<Suppressions.Entry> unusedSuppressions,
        List<Problem> problems,
        List<Problem> notes,
        Window window,
        int earlier) {

    private static final long NOTABLE_GROWTH = 128 << 20;

    /** A finding beside the baseline. If it stands for several at one line, {@code callers} tells where each came from. */
    public record Judged(
            Finding finding,
            Standing standing,
            long earlierCount,
            List<String> newTests,
            boolean fails,
            List<String> callers) {
        private static final int CALLERS_SHOWN = 8;

        /** Whether it is what libraries lose as they start or stop. */
        public boolean isOneOff() {
            return finding.details().containsKey(Draft.ONCE);
        }

        /** WARNING, INFO or KNOWN. */
        public String label() {
            return (standing == Standing.KNOWN ? standing : finding.severity()).toString();
        }

        /** The finding's facts, and how it compares with the baseline. */
        public List<String> facts() {
            List<String> facts = new ArrayList<>(finding.facts());
            if (standing == Standing.GROWN) {
                facts.add("worse than in the baseline, which has " + Words.number(earlierCount)
                        + (newTests.isEmpty() ? "" : ", and none in " + String.join(", ", newTests)));
            }
            callers.stream().limit(CALLERS_SHOWN).forEach(facts::add);
            if (callers.size() > CALLERS_SHOWN) {
                facts.add("and more from " + Words.count(callers.size() - CALLERS_SHOWN, "other caller"));
            }
            return facts;
        }
    }

    /** A finding, and the first line that accepts it. */
    public record Suppressed(Finding finding, Suppressions.Entry by) {}

    /** The findings, with those of one line as one. */
    public List<Judged> byLine() {
        return Lines.of(findings);
    }

    public boolean fails() {
        return findings.stream().anyMatch(Judged::fails);
    }

    /** Whether there was anything to judge. */
    public boolean isEmpty() {
        return recordings.isEmpty() && findings.isEmpty() && suppressed.isEmpty();
    }

    /** As in "2 new warnings, 1 for information, 3 known". */
    public String summary() {
        Map<String, Long> counts =
                byLine().stream().collect(Collectors.groupingBy(Judged::label, Collectors.counting()));
        String noun = hasBaseline ? "new warning" : "warning";
        return (counts.containsKey("WARNING") ? Words.count(counts.get("WARNING"), noun) : "No " + noun + 's')
                + part(counts.getOrDefault("INFO", 0L), "for information")
                + part(counts.getOrDefault("KNOWN", 0L), "known")
                + part(fixed.size(), "fixed")
                + part(suppressed.size(), "suppressed")
                + part(earlier, "from before the window left out")
                + (problems.isEmpty()
                        ? counts.containsKey("WARNING") ? "." : death().orElseGet(this::growth)
                        : ", but not everything could be read.");
    }

    /** A death that no finding explains must not read as a clean run. */
    private Optional<String> death() {
        long killed = recordings.stream()
                .filter(jvm -> jvm.ending().id().equals(Ending.KILLED.id()))
                .count();
        return killed == 0
                ? Optional.empty()
                : Optional.of(", but " + (recordings.size() == 1 ? "the JVM" : Words.count(killed, "JVM"))
                        + " died suddenly.");
    }

    /** Growth may be too short or too uneven to judge. That does not make the run clean. */
    private String growth() {
        long most = recordings.stream()
                .filter(jvm -> !BuildTools.isOne(jvm.program()))
                .mapToLong(jvm -> jvm.memory().growthOutsideHeap())
                .max()
                .orElse(0);
        return most < NOTABLE_GROWTH
                ? "."
                : ", but " + (recordings.size() == 1 ? "the" : "a") + " process grew by " + Words.bytes(most)
                        + " outside its heap.";
    }

    private static String part(long count, String words) {
        return count == 0 ? "" : ", " + Words.number(count) + ' ' + words;
    }
}
