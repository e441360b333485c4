package io.nativescope.watch;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.RecordedJvm;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Something that is so at one moment and worth telling: a finding, a blindness or a death.
 *
 * @param jvm empty if it has recorded nothing yet
 * @param words all of it in one line
 */
public record Notice(Sort sort, Optional<RecordedJvm> jvm, Optional<Finding> finding, String words) {
    /** What a notice is of. */
    public enum Sort {
        FINDING,
        BLINDNESS,
        DEATH
    }

    /** Each by a key that stays the same while it lasts. Deaths come first. */
    public static Map<List<Object>, Notice> of(Overview overview) {
        Map<List<Object>, Notice> all = new LinkedHashMap<>();
        overview.statuses().forEach((file, status) -> {
            Ending ending = status.jvm().ending();
            if (ending.isDeath()) {
                all.put(
                        List.of(file),
                        new Notice(
                                Sort.DEATH,
                                Optional.of(status.jvm()),
                                Optional.empty(),
                                overview.nameOf(file) + ": it " + ending.words()));
            }
        });
        // A fingerprint can change as more sites become known.
        overview.statuses()
                .forEach((file, status) -> status.findings()
                        .forEach(finding -> all.putIfAbsent(
                                List.of(
                                        file,
                                        finding.rule(),
                                        finding.severity(),
                                        finding.kind(),
                                        finding.problem(),
                                        finding.leading().usersPart()),
                                new Notice(
                                        Sort.FINDING,
                                        Optional.of(status.jvm()),
                                        Optional.of(finding),
                                        finding.severity() + " "
                                                + finding.rule().id() + " in " + overview.nameOf(file) + ": "
                                                + finding.summary()
                                                + finding.leading()
                                                        .lead()
                                                        .map(lead -> ", at " + lead)
                                                        .orElse("")))));
        overview.blind()
                .forEach((file, blind) -> blind.forEach(each -> all.put(
                        List.of(file, each),
                        new Notice(
                                Sort.BLINDNESS,
                                Optional.ofNullable(overview.statuses().get(file))
                                        .map(Status::jvm),
                                Optional.empty(),
                                "BLIND " + each.reason().id() + " in " + overview.nameOf(file) + ": "
                                        + each.words()))));
        return all;
    }
}
