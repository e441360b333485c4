package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.trend.Point;
import io.nativescope.gate.Baseline;
import io.nativescope.gate.Verdict;
import io.nativescope.terms.Frame;
import io.nativescope.terms.Part;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The report for programs. Keys may be added, and are never changed or removed. */
final class JsonReport {
    private static final int SCHEMA = 1;

    private JsonReport() {}

    static void write(Verdict verdict, PrintWriter out) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("schema", SCHEMA);
        json.put("fingerprintVersion", Baseline.FINGERPRINT_VERSION);
        json.put(
                "recordings",
                verdict.recordings().stream().map(JsonReport::recording).toList());
        json.put(
                "findings",
                verdict.findings().stream()
                        .map(judged -> judged(judged, verdict.hasBaseline()))
                        .toList());
        json.put(
                "suppressed",
                verdict.suppressed().stream().map(JsonReport::suppressed).toList());
        json.put("unusedSuppressions", verdict.unusedSuppressions());
        json.put("fixed", verdict.fixed());
        json.put("problems", verdict.problems());
        json.put("notes", verdict.notes());
        Json.print(json, out);
    }

    private static Map<String, Object> judged(Verdict.Judged judged, boolean hasBaseline) {
        Map<String, Object> json = finding(judged.finding());
        json.put("fails", judged.fails());
        json.put(
                "baseline",
                hasBaseline ? Json.object("standing", judged.standing().id(), "count", judged.earlierCount()) : null);
        return json;
    }

    private static Map<String, Object> suppressed(Verdict.Suppressed suppressed) {
        Map<String, Object> json = finding(suppressed.finding());
        json.put("suppression", suppressed.by());
        return json;
    }

    private static Map<String, Object> recording(RecordedJvm jvm) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("pid", jvm.pid());
        json.put("host", jvm.host());
        json.put("rank", jvm.rank() < 0 ? null : jvm.rank());
        json.put("program", jvm.program());
        json.put("module", jvm.module().isEmpty() ? null : jvm.module());
        json.put("tests", jvm.tests());
        json.put("jvm", jvm.javaVersion());
        json.put("collector", jvm.collector());
        json.put("mode", jvm.mode());
        json.put("attached", jvm.attached());
        json.put("start", jvm.start().toString());
        json.put("end", jvm.end().toString());
        json.put("ending", jvm.ending().id());
        json.put(
                "watched",
                jvm.watched().stream()
                        .map(each -> Json.object(
                                "subject", each.subject(), "status", each.status(), "detail", each.detail()))
                        .toList());
        json.put("totals", jvm.totals().stream().map(JsonReport::total).toList());
        json.put("criticalSections", jvm.pinned());
        json.put("privateEvents", jvm.privateEvents());
        MemoryAccount memory = jvm.memory();
        json.put(
                "memory",
                Json.object(
                        "resident",
                        range(memory.resident()),
                        "heapAfterCollection",
                        range(memory.heap()),
                        "direct",
                        range(memory.direct()),
                        "handles",
                        range(memory.handles()),
                        "parts",
                        parts(memory),
                        "mallocByLibrary",
                        ranges(memory.libraries()),
                        "container",
                        memory.limit()
                                .map(limit -> Json.object(
                                        "limit",
                                        limit.bytes(),
                                        "used",
                                        limit.used(),
                                        "secondsLeft",
                                        limit.timeLeft()
                                                .map(Duration::toSeconds)
                                                .orElse(null)))
                                .orElse(null),
                        "outOfMemory",
                        memory.failures().stream()
                                .map(failure -> related(failure.what(), failure.stack()))
                                .toList()));
        return json;
    }

    private static Object parts(MemoryAccount memory) {
        Map<String, List<Point>> parts = new LinkedHashMap<>();
        Stream.of(Part.values())
                .forEach(part -> parts.put(part.id(), memory.parts().get(part)));
        return ranges(parts);
    }

    private static Object ranges(Map<String, List<Point>> named) {
        Map<String, Object> json = new LinkedHashMap<>();
        named.forEach((name, points) -> json.put(name, range(points)));
        return json;
    }

    private static Object total(RecordedJvm.Total total) {
        return Json.object(
                "kind",
                total.kind(),
                "opened",
                total.opened(),
                "closed",
                total.closed(),
                "live",
                total.live(),
                "untracked",
                total.untracked());
    }

    private static Object range(List<Point> points) {
        return points.isEmpty()
                ? null
                : Json.object(
                        "first",
                        points.get(0).value(),
                        "last",
                        points.get(points.size() - 1).value(),
                        "peak",
                        Point.peak(points));
    }

    private static Object related(String label, Stack stack) {
        return Json.object(
                "label",
                label,
                "stack",
                stack.frames().stream().map(Json::frame).toList());
    }

    private static Map<String, Object> finding(Finding finding) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("rule", finding.rule().id());
        json.put("severity", finding.severity().id());
        json.put("kind", finding.kind());
        json.put("count", finding.count());
        json.put("estimated", finding.estimated());
        json.put("fingerprint", finding.fingerprint());
        json.put("summary", finding.summary());
        json.put("advice", finding.advice());
        json.put("evidence", finding.evidence());
        json.put("examples", finding.examples());
        json.put("details", finding.details());
        json.put("ranks", finding.ranks());
        json.put(
                "related",
                finding.related().stream()
                        .map(each -> related(each.label(), each.stack()))
                        .toList());
        json.put("site", Json.frame(finding.stack().site().orElse(new Frame(null, null, null, 0))));
        json.put("caller", finding.stack().caller().map(Json::frame).orElse(null));
        json.put("stack", finding.stack().frames().stream().map(Json::frame).toList());
        json.put("nativeStack", finding.nativeStack());
        json.put("tests", finding.tests().all());
        json.put("uncertainTests", finding.tests().parallel());
        return json;
    }
}
