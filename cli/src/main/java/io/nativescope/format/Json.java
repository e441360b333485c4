package io.nativescope.format;

import com.google.gson.GsonBuilder;
import io.nativescope.terms.Frame;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;

/** Builds and prints JSON out of maps, lists and records. */
final class Json {
    private Json() {}

    /** An object of keys and values in turn, which keeps their order. */
    static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return object;
    }

    static Map<String, Object> frame(Frame frame) {
        return object(
                "class",
                frame.type(),
                "method",
                frame.method(),
                "file",
                frame.file(),
                "line",
                frame.line() > 0 ? frame.line() : null);
    }

    static void print(Object json, PrintWriter out) {
        new GsonBuilder()
                .setPrettyPrinting()
                .serializeNulls()
                .disableHtmlEscaping()
                .create()
                .toJson(json, out);
        out.println();
    }
}
