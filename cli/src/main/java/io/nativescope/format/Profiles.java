package io.nativescope.format;

import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.terms.Frame;
import io.nativescope.top.LiveMemory.Holding;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import one.convert.Arguments;
import one.convert.FlameGraph;
import one.convert.Index;
import one.proto.Proto;

/** Writes live native memory for profile viewers, with the native frames inside the Java ones. */
public final class Profiles {
    private static final String JAVA_SUFFIX = "_[j]";

    /** A frame as profiles know it. */
    private record Place(String function, String file, int line, boolean isJava) {
        /** A semicolon would split the frame. */
        String collapsed() {
            return Terminal.safe(function).replace(';', ',') + (line > 0 ? ":" + line : "");
        }
    }

    private Profiles() {}

    /** One line for each stack, the outermost frame first, and then its bytes. */
    public static void writeCollapsed(List<Holding> holdings, PrintWriter out) {
        out.print(collapsed(holdings, Place::collapsed));
    }

    public static void writeFlameGraph(List<Holding> holdings, PrintWriter out) throws IOException {
        FlameGraph graph = new FlameGraph(new Arguments("--title", "Live native memory (a sample is a byte)"));
        // The names go into a script as they are, so they get look-alikes of the characters that could end it.
        graph.parseCollapsed(new StringReader(collapsed(
                holdings,
                place -> place.collapsed().replace('/', '\u2215').replace('!', '\u01c3')
                        + (place.isJava() ? JAVA_SUFFIX : ""))));
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        graph.dump(page);
        out.print(page.toString(StandardCharsets.UTF_8));
    }

    /** The numbers are those of the fields in pprof's profile.proto. */
    public static void writePprof(List<Holding> holdings, OutputStream out) throws IOException {
        Index<String> strings = new Index<>(String.class, "");
        Index<Place> places = new Index<>(Place.class, new Place("", "", 0, false));
        Proto profile = message()
                .field(1, message().field(1, strings.index("inuse_objects")).field(2, strings.index("count")))
                .field(1, message().field(1, strings.index("inuse_space")).field(2, strings.index("bytes")));
        for (Holding holding : holdings) {
            Proto sample = message();
            places(holding).forEach(place -> sample.field(1, places.index(place)));
            profile.field(2, sample.field(2, holding.blocks()).field(2, holding.bytes()));
        }

        Place[] all = places.keys();
        for (int id = 1; id < all.length; id++) {
            Proto location =
                    message().field(1, id).field(4, message().field(1, id).field(2, all[id].line()));
            Proto function = message()
                    .field(1, id)
                    .field(2, strings.index(all[id].function()))
                    .field(4, strings.index(all[id].file()));
            profile.field(4, location).field(5, function);
        }
        for (String string : strings.keys()) {
            profile.field(6, string);
        }

        GZIPOutputStream zipped = new GZIPOutputStream(out);
        zipped.write(profile.buffer(), 0, profile.size());
        zipped.finish();
        out.flush();
    }

    /** The frames' names, the outermost first. */
    static List<String> names(Holding holding) {
        List<String> names =
                new ArrayList<>(places(holding).stream().map(Place::collapsed).toList());
        Collections.reverse(names);
        return names;
    }

    private static Proto message() {
        return new Proto(64);
    }

    private static String collapsed(List<Holding> holdings, Function<Place, String> name) {
        Map<String, Long> bytes = new TreeMap<>();
        for (Holding holding : holdings) {
            List<String> names =
                    new ArrayList<>(places(holding).stream().map(name).toList());
            Collections.reverse(names);
            bytes.merge(String.join(";", names), holding.bytes(), Long::sum);
        }
        return bytes.entrySet().stream()
                .map(line -> line.getKey() + ' ' + line.getValue() + '\n')
                .collect(Collectors.joining());
    }

    /** The innermost first. Without a native stack, the library or the kind stands for one. */
    private static List<Place> places(Holding holding) {
        Stream<Place> inner = holding.nativeStack().isEmpty()
                ? Stream.of(new Place('[' + holding.what() + ']', "", 0, false))
                : holding.nativeStack().stream().map(Profiles::place);
        // A thread that has no Java frames gets its native function as its site, which the native stack has too.
        boolean hasJavaFrames =
                holding.stack().hasJavaFrames() || holding.nativeStack().isEmpty();
        return Stream.concat(
                        inner,
                        holding.stack().frames().stream()
                                .filter(frame -> hasJavaFrames)
                                .map(Profiles::place))
                .toList();
    }

    private static Place place(NativeFrame frame) {
        return new Place(frame.symbol().isEmpty() ? frame.toString() : frame.symbol(), frame.library(), 0, false);
    }

    private static Place place(Frame frame) {
        return new Place(
                frame.type() + '.' + frame.method(),
                Objects.requireNonNullElse(frame.file(), ""),
                Math.max(0, frame.line()),
                true);
    }
}
