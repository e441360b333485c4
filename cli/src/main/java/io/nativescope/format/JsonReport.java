package io.nativescope.format;

import com.google.gson.GsonBuilder;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Frame;
import io.nativescope.analysis.Recorded;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;

/** The report for programs. Keys may be added, and are never changed or removed. */
public final class JsonReport {
    private static final int SCHEMA = 1;

    private JsonReport() {}

    public static void write(Verdict verdict, PrintWriter out) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("schema", SCHEMA);
        json.put(
                "recordings",
                verdict.report().recordings().stream()
                        .map(JsonReport::recording)
                        .toList());
        json.put(
                "findings",
                verdict.report().findings().stream().map(JsonReport::finding).toList());
        json.put("problems", verdict.problems());
        json.put("notes", verdict.notes());
        new GsonBuilder()
                .setPrettyPrinting()
                .serializeNulls()
                .disableHtmlEscaping()
                .create()
                .toJson(json, out);
        out.println();
    }

    private static Map<String, Object> recording(Recorded jvm) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("pid", jvm.pid());
        json.put("host", jvm.host());
        json.put("rank", jvm.rank() < 0 ? null : jvm.rank());
        json.put("program", jvm.program());
        json.put("jvm", jvm.javaVersion());
        json.put("collector", jvm.collector());
        json.put("mode", jvm.mode());
        json.put("attached", jvm.attached());
        json.put("start", jvm.start().toString());
        json.put("end", jvm.end().toString());
        json.put("ending", jvm.ending().id());
        json.put("watched", jvm.watched());
        json.put("totals", jvm.totals());
        json.put("criticalSections", jvm.pinned());
        json.put("privateEvents", jvm.privateEvents());
        return json;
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
        json.put("site", frame(finding.stack().site().orElse(new Frame(null, null, null, 0))));
        json.put(
                "stack",
                finding.stack().frames().stream().map(JsonReport::frame).toList());
        return json;
    }

    private static Map<String, Object> frame(Frame frame) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("class", frame.type());
        json.put("method", frame.method());
        json.put("file", frame.file());
        json.put("line", frame.line() > 0 ? frame.line() : null);
        return json;
    }
}
