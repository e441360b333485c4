package io.nativescope.format;

import com.google.gson.JsonObject;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Fingerprints;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.trend.Point;
import io.nativescope.files.Problem;
import io.nativescope.files.Suppressions;
import io.nativescope.format.Json.Place;
import io.nativescope.gate.Baseline;
import io.nativescope.gate.Verdict;
import io.nativescope.terms.Part;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;

/** The report for programs. Keys may be added, and are never changed or removed. */
final class JsonReport {
    private static final int SCHEMA = 1;

    private record Report(
            int schema,
            int fingerprintVersion,
            Json.Span window,
            List<JsonObject> recordings,
            List<JsonObject> findings,
            List<JsonObject> suppressed,
            List<Suppressions.Entry> unusedSuppressions,
            List<Baseline.Entry> fixed,
            List<Problem> problems,
            List<Problem> notes) {}

    /** These keys follow those of {@link Json.Who}. */
    private record Recording(
            String program,
            String module,
            long tests,
            String jvm,
            String collector,
            String mode,
            boolean attached,
            String start,
            String end,
            String ending,
            List<Watched> watched,
            List<Total> totals,
            List<RecordedJvm.Pinned> criticalSections,
            List<String> privateEvents,
            Memory memory) {}

    private record Watched(String subject, String status, String detail) {}

    private record Total(String kind, long opened, long closed, long live, long untracked, boolean estimated) {}

    private record Memory(
            Range resident,
            Range heapAfterCollection,
            Range direct,
            Range handles,
            Map<String, Range> parts,
            Map<String, Range> mallocByLibrary,
            Container container,
            List<Related> outOfMemory) {}

    private record Range(long first, long last, long peak) {}

    private record Container(long limit, long used, Long secondsLeft) {}

    private record Related(String label, List<Place> stack, List<Json.NativePlace> nativeStack) {}

    /** The keys of any finding. Those of {@link Judged} or of {@link Suppressed} follow them. */
    private record Found(
            String rule,
            String severity,
            String certainty,
            String since,
            String kind,
            long count,
            boolean estimated,
            String fingerprint,
            Fingerprints.Match match,
            String summary,
            String advice,
            List<String> evidence,
            List<String> examples,
            Map<String, Object> details,
            SortedSet<Integer> ranks,
            List<JsonObject> jvms,
            List<Related> related,
            Place site,
            Place caller,
            List<String> heldBy,
            List<Place> stack,
            List<Json.NativePlace> nativeStack,
            List<String> tests,
            SortedSet<String> uncertainTests) {}

    private record Share(String severity, long count, long countInWindow) {}

    private record Judged(boolean fails, InBaseline baseline) {}

    private record InBaseline(String standing, long count) {}

    private record Suppressed(Suppressions.Entry suppression) {}

    private JsonReport() {}

    static void write(Verdict verdict, PrintWriter out) {
        Json.print(
                new Report(
                        SCHEMA,
                        Baseline.FINGERPRINT_VERSION,
                        Json.Span.of(verdict.window()),
                        verdict.recordings().stream()
                                .map(jvm -> Json.joined(Json.Who.of(jvm.identity()), recording(jvm)))
                                .toList(),
                        verdict.findings().stream()
                                .map(each -> judged(each, verdict.hasBaseline()))
                                .toList(),
                        verdict.suppressed().stream()
                                .map(each -> Json.joined(found(each.finding()), new Suppressed(each.by())))
                                .toList(),
                        verdict.unusedSuppressions(),
                        verdict.fixed(),
                        verdict.problems(),
                        verdict.notes()),
                out);
    }

    private static JsonObject judged(Verdict.Judged judged, boolean hasBaseline) {
        InBaseline baseline = hasBaseline ? new InBaseline(judged.standing().id(), judged.earlierCount()) : null;
        return Json.joined(found(judged.finding()), new Judged(judged.fails(), baseline));
    }

    private static Recording recording(RecordedJvm jvm) {
        return new Recording(
                jvm.program(),
                jvm.module().isEmpty() ? null : jvm.module(),
                jvm.tests(),
                jvm.javaVersion(),
                jvm.collector(),
                jvm.mode(),
                jvm.attached(),
                jvm.start().toString(),
                jvm.end().toString(),
                jvm.ending().id(),
                jvm.watched().stream()
                        .map(each -> new Watched(each.subject(), each.status(), each.detail()))
                        .toList(),
                jvm.totals().stream()
                        .map(each -> new Total(
                                each.kind(),
                                each.opened(),
                                each.closed(),
                                each.live(),
                                each.untracked(),
                                each.estimated()))
                        .toList(),
                jvm.pinned(),
                jvm.privateEvents(),
                memory(jvm.memory()));
    }

    private static Memory memory(MemoryAccount memory) {
        Map<String, Range> parts = new LinkedHashMap<>();
        for (Part part : Part.values()) {
            parts.put(part.id(), range(memory.parts().get(part)));
        }
        Map<String, Range> libraries = new LinkedHashMap<>();
        memory.libraries().forEach((name, points) -> libraries.put(name, range(points)));
        return new Memory(
                range(memory.resident()),
                range(memory.heap()),
                range(memory.direct()),
                range(memory.handles()),
                parts,
                libraries,
                memory.limit()
                        .map(limit -> new Container(
                                limit.bytes(),
                                limit.used(),
                                limit.timeLeft().map(Duration::toSeconds).orElse(null)))
                        .orElse(null),
                memory.failures().stream()
                        .map(failure -> new Related(failure.what(), Place.all(failure.stack()), List.of()))
                        .toList());
    }

    private static Range range(List<Point> points) {
        return points.isEmpty() ? null : new Range(points.get(0).value(), Point.last(points), Point.peak(points));
    }

    private static Found found(Finding finding) {
        return new Found(
                finding.rule().id(),
                finding.severity().id(),
                finding.certainty().id(),
                finding.since().map(Instant::toString).orElse(null),
                finding.kind(),
                finding.count(),
                finding.estimated(),
                finding.fingerprint(),
                finding.match(),
                finding.summary(),
                finding.advice(),
                finding.evidence(),
                finding.examples(),
                finding.details(),
                finding.ranks(),
                finding.owners().stream()
                        .map(owner -> Json.joined(
                                Json.Who.of(owner.jvm()),
                                new Share(owner.severity().id(), owner.count(), owner.inWindow())))
                        .toList(),
                finding.related().stream()
                        .map(each -> new Related(
                                each.label(), Place.all(each.stack()), Json.NativePlace.all(each.nativeStack())))
                        .toList(),
                finding.stack().site().map(Place::of).orElse(Place.UNKNOWN),
                finding.caller().map(Place::of).orElse(null),
                finding.heldBy(),
                Place.all(finding.stack()),
                Json.NativePlace.all(finding.nativeStack()),
                finding.tests().all(),
                finding.tests().parallel());
    }
}
