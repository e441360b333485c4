package io.nativescope.gate;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Fingerprints;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.files.BadInput;
import io.nativescope.files.TextFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An earlier JSON report. Findings are compared by {@link Fingerprints.Match#name}, which once was the fingerprint, and the counts of those that share one are added. */
public final class Baseline {
    public static final Baseline NONE = new Baseline(Map.of(), List.of(), List.of());

    /** A report that names no version has version 1, which {@link FirstFingerprints} migrates. */
    public static final int FINGERPRINT_VERSION = 2;

    private static final int SCHEMA = 1;
    private static final int MAX_MEGABYTES = 64;

    /** Counts vary from run to run, so a count has grown only if it rose by more than half, and by at least this many. */
    private static final long LEAST_GROWTH = 5;

    /** Sizes vary more, so a size has grown only if it has doubled, and by at least this much. */
    private static final long LEAST_BYTES = 8 << 20;

    /** What is kept of an earlier finding. {@code tests} is null in a report from before they were listed. */
    public record Entry(
            String fingerprint,
            String rule,
            String severity,
            String kind,
            long count,
            String summary,
            Site site,
            List<String> tests,
            Fingerprints.Match match,
            Details details) {
        String name() {
            return normalised(match == null || match.name() == null ? fingerprint : match.name());
        }

        long bytes() {
            return details == null ? 0 : Math.max(details.bytes(), details.allocatedBytes());
        }

        boolean isWarning() {
            return Severity.WARNING.id().equalsIgnoreCase(severity);
        }

        Entry plus(Entry other) {
            return new Entry(
                    fingerprint,
                    rule,
                    isWarning() ? severity : other.severity,
                    kind,
                    count + other.count,
                    summary,
                    site,
                    tests == null || other.tests == null
                            ? null
                            : Stream.concat(tests.stream(), other.tests.stream())
                                    .toList(),
                    match,
                    new Details(0, bytes() + other.bytes()));
        }

        @Override
        public String toString() {
            return Objects.requireNonNullElse(summary, fingerprint)
                    + (site == null || site.type() == null ? "" : ", in " + site.type() + '.' + site.method());
        }
    }

    /** What is read of a finding's details. */
    public record Details(long bytes, long allocatedBytes) {}

    /** A frame as the JSON report writes it. */
    public record Site(@SerializedName("class") String type, String method, String file, Integer line) {}

    private record Saved(Integer schema, Integer fingerprintVersion, List<Entry> findings, List<SavedJvm> recordings) {}

    private record SavedJvm(List<RecordedJvm.Watched> watched) {}

    /** By fingerprint. After a migration, several fingerprints may share an entry. */
    private final Map<String, Entry> entries;

    private final List<String> watched;
    private final List<FirstFingerprints.Saved> toMigrate;

    private Baseline(Map<String, Entry> entries, List<String> watched, List<FirstFingerprints.Saved> toMigrate) {
        this.entries = entries;
        this.watched = watched;
        this.toMigrate = toMigrate;
    }

    public static Baseline read(Path file) throws BadInput {
        return parse(file.toString(), TextFile.read(file, MAX_MEGABYTES));
    }

    static Baseline parse(String file, String text) throws BadInput {
        String hint = "; make a baseline with --format json --output FILE";
        Saved saved;
        List<FirstFingerprints.Saved> toMigrate;
        try {
            saved = new Gson().fromJson(text, Saved.class);
            toMigrate = saved != null && saved.fingerprintVersion() == null ? FirstFingerprints.read(text) : List.of();
        } catch (JsonParseException | NumberFormatException e) {
            Matcher place = Pattern.compile(" at line \\d+ column \\d+").matcher(String.valueOf(e.getMessage()));
            throw new BadInput(file + ": it is not a JSON report"
                    + (place.find() ? " (the mistake is" + place.group() + ')' : "") + hint);
        }
        if (saved == null || saved.schema() == null || saved.findings() == null) {
            throw new BadInput(
                    file + (saved == null ? ": the file is empty" : ": it has no 'schema' or no 'findings'") + hint);
        }
        if (saved.schema() > SCHEMA) {
            throw new BadInput(file + ": its schema " + saved.schema() + " is from a later release of nativescope");
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (Entry entry : all(saved.findings()).toList()) {
            if (entry.fingerprint() == null) {
                throw new BadInput(file + ": a finding has no 'fingerprint'" + hint);
            }
            entries.merge(entry.name(), entry, Entry::plus);
        }
        return new Baseline(
                entries,
                all(saved.recordings())
                        .flatMap(jvm -> all(jvm.watched()))
                        .filter(each -> each.isWhole() && each.subject() != null)
                        .map(RecordedJvm.Watched::subject)
                        .distinct()
                        .toList(),
                toMigrate);
    }

    static String normalised(String fingerprint) {
        return fingerprint.strip().toLowerCase(Locale.ROOT);
    }

    /** A comma that is left after deleting the last item reads as a null. */
    static <T> Stream<T> all(List<T> list) {
        return Stream.ofNullable(list).flatMap(List::stream).filter(Objects::nonNull);
    }

    /** The libraries that were watched then and are not now, as when a probe was forgotten. */
    List<String> unwatched(List<RecordedJvm> recordings) {
        return watched.stream()
                .filter(subject -> recordings.stream().noneMatch(jvm -> jvm.watches(subject)))
                .toList();
    }

    /** The same baseline, in which the findings can be looked up by their fingerprints of today. */
    Baseline migratedTo(List<Finding> findings) {
        return new Baseline(
                ShiftedLines.follow(FirstFingerprints.migrate(toMigrate, entries, findings), findings),
                watched,
                List.of());
    }

    /** The name under which a finding is counted, together with the others that have the same entry. */
    String name(Finding finding) {
        Entry earlier = entries.get(finding.match().name());
        return earlier == null ? "new " + finding.match().name() : earlier.name();
    }

    long count(Finding finding) {
        Entry earlier = entries.get(finding.match().name());
        return earlier == null ? 0 : earlier.count();
    }

    /** {@code sum} is that of all of today's findings that have its {@link #name}. */
    Standing standing(Finding finding, Finding sum) {
        Entry earlier = entries.get(finding.match().name());
        if (earlier == null) {
            return Standing.NEW;
        }
        boolean more = sum.count() > 1.5 * earlier.count() && sum.count() >= earlier.count() + LEAST_GROWTH
                || earlier.bytes() > 0
                        && sum.allocatedBytes() >= Math.max(2 * earlier.bytes(), earlier.bytes() + LEAST_BYTES);
        boolean graver = finding.severity() == Severity.WARNING && !earlier.isWarning();
        return more || graver || !newTests(finding).isEmpty() ? Standing.GROWN : Standing.KNOWN;
    }

    /** The tests that surely have a known finding now, and did not then. */
    List<String> newTests(Finding finding) {
        Entry earlier = entries.get(finding.match().name());
        return earlier == null || earlier.tests() == null || earlier.tests().isEmpty()
                ? List.of()
                : finding.tests().certain().stream()
                        .filter(test -> !earlier.tests().contains(test))
                        .toList();
    }

    /** The earlier warnings that are gone. What is only info comes and goes with the machine's load. */
    List<Entry> fixed(List<Finding> findings) {
        Map<String, Entry> left = new LinkedHashMap<>(entries);
        findings.forEach(finding -> left.remove(finding.match().name()));
        return left.values().stream().filter(Entry::isWarning).toList();
    }
}
