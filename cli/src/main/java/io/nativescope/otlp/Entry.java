package io.nativescope.otlp;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.trend.Point;
import io.nativescope.files.Sources;
import io.nativescope.format.Terminal;
import io.nativescope.format.TextReport;
import io.nativescope.gate.Standing;
import io.nativescope.gate.Verdict;
import io.nativescope.watch.Notice;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.logs.Severity;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** A notice as a log record. It holds only text and numbers, so one that waits keeps nothing else in memory. */
record Entry(
        Optional<Identity> jvm, Notice.Sort sort, long time, Severity severity, String body, Attributes attributes) {
    static Entry of(Notice notice, long time) {
        AttributesBuilder attributes =
                Attributes.builder().put("nativescope.state", notice.sort() == Notice.Sort.DEATH ? "ended" : "open");
        notice.finding().ifPresent(finding -> describe(finding, attributes));
        notice.jvm().ifPresent(jvm -> {
            attributes
                    .put("nativescope.ending", jvm.ending().id())
                    .put("nativescope.resident_bytes", Point.last(jvm.memory().resident()));
            jvm.memory().limit().ifPresent(limit -> attributes.put("nativescope.limit_bytes", limit.bytes()));
        });
        Severity severity = notice.sort() == Notice.Sort.DEATH
                ? Severity.ERROR
                : notice.finding()
                                .filter(finding -> finding.severity() == io.nativescope.analysis.rule.Severity.INFO)
                                .isPresent()
                        ? Severity.INFO
                        : Severity.WARN;
        String body = notice.finding()
                .map(finding -> TextReport.of(
                                new Verdict.Judged(finding, Standing.NEW, 0, List.of(), false, List.of()),
                                new Sources(List.of()))
                        .strip())
                .orElse(Terminal.safe(notice.words()));
        return new Entry(
                notice.jvm().map(RecordedJvm::identity), notice.sort(), time, severity, body, attributes.build());
    }

    /** That a finding or a blindness is over. */
    static Entry ofEnd(Notice notice, long time) {
        Entry last = of(notice, time);
        return new Entry(
                last.jvm,
                last.sort,
                time,
                Severity.INFO,
                "ended " + Terminal.safe(notice.words()),
                last.attributes.toBuilder().put("nativescope.state", "ended").build());
    }

    private static void describe(Finding finding, AttributesBuilder attributes) {
        attributes
                .put("nativescope.rule", finding.rule().id())
                .put("nativescope.severity", finding.severity().id())
                .put("nativescope.certainty", finding.certainty().id())
                .put("nativescope.kind", finding.kind())
                .put("nativescope.summary", finding.summary())
                .put("nativescope.count", finding.count())
                .put("nativescope.bytes", finding.bytes())
                .put("nativescope.fingerprint", finding.fingerprint())
                .put("code.stacktrace", stacks(finding));
        finding.since().ifPresent(since -> attributes.put("nativescope.since", since.toString()));
        finding.leading()
                .lead()
                .ifPresent(line -> attributes
                        .put("nativescope.site", line.toString())
                        .put("code.function.name", line.type() + '.' + line.method())
                        .put("code.file.path", line.file())
                        .put("code.line.number", Math.max(0, line.line())));
    }

    /** All its stacks, whole. */
    private static String stacks(Finding finding) {
        StringJoiner lines = new StringJoiner("\n");
        finding.nativeStack().forEach(frame -> lines.add("\tin " + frame));
        for (LabelledStack each : finding.stacks()) {
            if (!each.label().isEmpty()) {
                lines.add(each.label());
            }
            each.nativeStack().forEach(frame -> lines.add("\tin " + frame));
            each.stack().frames().forEach(frame -> lines.add("\tat " + frame));
        }
        return lines.toString();
    }

    String eventName() {
        return "nativescope." + sort.name().toLowerCase(Locale.ROOT);
    }
}
