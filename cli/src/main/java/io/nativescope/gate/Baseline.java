package io.nativescope.gate;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.read.BadInput;
import io.nativescope.read.TextFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An earlier JSON report. Findings are compared by fingerprint, and the counts of those that share one are added. */
public final class Baseline {
    public static final Baseline NONE = new Baseline(Map.of(), List.of(), false);

    /** A report that names no version has version 1, whose fingerprints know no caller. */
    public static final int FINGERPRINT_VERSION = 2;

    private static final int SCHEMA = 1;
    private static final int MAX_MEGABYTES = 64;

    /** Counts vary from run to run, so growth is half as many again, and at least this many more. */
    private static final long LEAST_GROWTH = 5;

    /** What is kept of an earlier finding. {@code tests} is null in a report from before they were listed. */
    public record Entry(
            String fingerprint,
            String rule,
            String severity,
            String kind,
            long count,
            String summary,
            Site site,
            List<String> tests) {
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
                                    .toList());
        }

        @Override
        public String toString() {
            return Objects.requireNonNullElse(summary, fingerprint)
                    + (site == null || site.type() == null ? "" : ", in " + site.type() + '.' + site.method());
        }
    }

    /** A frame as the JSON report writes it. */
    public record Site(@SerializedName("class") String type, String method, String file, Integer line) {}

    private record Saved(Integer schema, Integer fingerprintVersion, List<Entry> findings, List<SavedJvm> recordings) {}

    private record SavedJvm(List<RecordedJvm.Watched> watched) {}

    private final Map<String, Entry> entries;

    private final List<String> watched;

    private final boolean isFirstVersion;

    private Baseline(Map<String, Entry> entries, List<String> watched, boolean isFirstVersion) {
        this.isFirstVersion = isFirstVersion;
        this.entries = entries;
        this.watched = watched;
    }

    public static Baseline read(Path file) throws BadInput {
        return parse(file.toString(), TextFile.read(file, MAX_MEGABYTES));
    }

    static Baseline parse(String file, String text) throws BadInput {
        String hint = "; make a baseline with --format json --output FILE";
        Saved saved;
        try {
            saved = new Gson().fromJson(text, Saved.class);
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
            entries.merge(entry.fingerprint().strip().toLowerCase(Locale.ROOT), entry, Entry::plus);
        }
        return new Baseline(
                entries,
                all(saved.recordings())
                        .flatMap(jvm -> all(jvm.watched()))
                        .filter(each -> each.isWhole() && each.subject() != null)
                        .map(RecordedJvm.Watched::subject)
                        .distinct()
                        .toList(),
                saved.fingerprintVersion() == null);
    }

    /** A comma that is left after deleting the last item reads as a null. */
    private static <T> Stream<T> all(List<T> list) {
        return Stream.ofNullable(list).flatMap(List::stream).filter(Objects::nonNull);
    }

    /** The libraries that were watched then and are not now, as when a probe was forgotten. */
    List<String> unwatched(List<RecordedJvm> recordings) {
        return watched.stream()
                .filter(subject -> recordings.stream().noneMatch(jvm -> jvm.watches(subject)))
                .toList();
    }

    /** A finding's count under each fingerprint that this baseline may know it by. */
    Map<String, Long> names(Finding finding) {
        return isFirstVersion ? finding.countsByFirstFingerprint() : Map.of(finding.fingerprint(), finding.count());
    }

    long count(Finding finding) {
        return names(finding).keySet().stream()
                .map(entries::get)
                .filter(Objects::nonNull)
                .mapToLong(Entry::count)
                .sum();
    }

    /** {@code counts} are those of all today's findings, by their {@link #names}. */
    Standing standing(Finding finding, Map<String, Long> counts) {
        Standing standing = Standing.KNOWN;
        for (String name : names(finding).keySet()) {
            Entry earlier = entries.get(name);
            if (earlier == null) {
                return Standing.NEW;
            }
            long count = counts.get(name);
            boolean more = count > 1.5 * earlier.count() && count >= earlier.count() + LEAST_GROWTH;
            if (more
                    || !newTests(finding).isEmpty()
                    || finding.severity() == Severity.WARNING && !earlier.isWarning()) {
                standing = Standing.GROWN;
            }
        }
        return standing;
    }

    /** The tests that surely have a known finding now, and did not then. */
    List<String> newTests(Finding finding) {
        Entry earlier = entries.get(finding.fingerprint());
        return earlier == null || earlier.tests() == null || earlier.tests().isEmpty()
                ? List.of()
                : finding.tests().certain().stream()
                        .filter(test -> !earlier.tests().contains(test))
                        .toList();
    }

    /** The earlier warnings that are gone. What is only info comes and goes with the machine's load. */
    List<Entry> fixed(List<Finding> findings) {
        Map<String, Entry> left = new LinkedHashMap<>(entries);
        findings.forEach(finding -> left.keySet().removeAll(names(finding).keySet()));
        return left.values().stream().filter(Entry::isWarning).toList();
    }
}
