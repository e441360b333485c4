package io.nativescope.format;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Prints records as JSON. Their components are the keys, in the same order. */
final class Json {
    private static final Gson WITHOUT_NULLS =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
    private static final Gson WITH_NULLS =
            WITHOUT_NULLS.newBuilder().serializeNulls().create();

    /** A frame. What is not known is null. */
    record Place(@SerializedName("class") String type, String method, String file, Integer line) {
        static final Place UNKNOWN = new Place(null, null, null, null);

        static Place of(Frame frame) {
            return new Place(frame.type(), frame.method(), frame.file(), frame.line() > 0 ? frame.line() : null);
        }

        static List<Place> all(Stack stack) {
            return stack.frames().stream().map(Place::of).toList();
        }
    }

    /** A native frame. Its file and line are null without debug information. */
    record NativePlace(String library, String symbol, long offset, String file, Integer line) {
        static List<NativePlace> all(List<NativeFrame> stack) {
            return stack.stream()
                    .map(frame -> new NativePlace(
                            frame.library(),
                            frame.symbol(),
                            frame.offset(),
                            frame.file(),
                            frame.file() == null ? null : frame.line()))
                    .toList();
        }
    }

    /** Which JVM. */
    record Who(String name, long pid, String host, Integer rank, String service, Map<String, String> labels) {
        static Who of(Identity jvm) {
            return new Who(
                    jvm.name(),
                    jvm.pid(),
                    jvm.host(),
                    jvm.rank() < 0 ? null : jvm.rank(),
                    jvm.service().isEmpty() ? null : jvm.service(),
                    jvm.labels());
        }
    }

    /** A window. An open end is null, and so is the window if both are. */
    record Span(String from, String to) {
        static Span of(Window window) {
            return window.equals(Window.ALL)
                    ? null
                    : new Span(
                            window.hasStart()
                                    ? Instant.ofEpochMilli(window.from()).toString()
                                    : null,
                            window.hasEnd() ? Instant.ofEpochMilli(window.to()).toString() : null);
        }
    }

    private Json() {}

    /** One object with the keys of both records. */
    static JsonObject joined(Record first, Record second) {
        JsonObject both = WITH_NULLS.toJsonTree(first).getAsJsonObject();
        WITH_NULLS.toJsonTree(second).getAsJsonObject().asMap().forEach(both::add);
        return both;
    }

    static void print(Record json, PrintWriter out) {
        WITH_NULLS.toJson(json, out);
        out.println();
    }

    /** Leaves out the keys whose values are null. */
    static void printWithoutNulls(Record json, PrintWriter out) {
        WITHOUT_NULLS.toJson(json, out);
        out.println();
    }
}
