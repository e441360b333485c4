package io.nativescope.profile;

import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.format.Terminal;
import io.nativescope.terms.Frame;
import io.nativescope.top.Holding;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import one.convert.Index;
import one.proto.Proto;

/** Writes live native memory for profile viewers, with the native frames inside the Java ones. */
public final class Profiles {

    /** A frame as profiles know it. */
    private record Place(String function, String file, int line) {
        /** A semicolon would split the frame. */
        String collapsed() {
            return Terminal.safe(function).replace(';', ',') + (line > 0 ? ":" + line : "");
        }
    }

    private Profiles() {}

    /** One line for each stack, the outermost frame first, and then its bytes. A service and its labels are the root. */
    public static void writeCollapsed(List<Holding> holdings, PrintWriter out) {
        Map<String, Long> bytes = new TreeMap<>();
        for (Holding holding : holdings) {
            List<Place> places = new ArrayList<>(places(holding));
            if (!holding.jvm().deployment().isEmpty()) {
                places.add(new Place('[' + holding.jvm().deployment() + ']', "", 0));
            }
            Collections.reverse(places);
            bytes.merge(
                    places.stream().map(Place::collapsed).collect(Collectors.joining(";")), holding.bytes(), Long::sum);
        }
        bytes.forEach((stack, sum) -> out.print(stack + ' ' + sum + '\n'));
    }

    /** The numbers are those of the fields in pprof's profile.proto. */
    public static void writePprof(List<Holding> holdings, OutputStream out) throws IOException {
        Index<String> strings = new Index<>(String.class, "");
        Index<Place> places = new Index<>(Place.class, new Place("", "", 0));
        Proto profile = message()
                .field(1, message().field(1, strings.index("inuse_objects")).field(2, strings.index("count")))
                .field(1, message().field(1, strings.index("inuse_space")).field(2, strings.index("bytes")));
        for (Holding holding : holdings) {
            Proto sample = message();
            places(holding).forEach(place -> sample.field(1, places.index(place)));
            sample.field(2, holding.count()).field(2, holding.bytes());
            Map<String, String> labels = new TreeMap<>(holding.jvm().labels());
            labels.put("host", holding.jvm().host());
            labels.put("service", holding.jvm().title());
            labels.forEach((name, value) ->
                    sample.field(3, message().field(1, strings.index(name)).field(2, strings.index(value))));
            profile.field(2, sample);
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

    private static Proto message() {
        return new Proto(64);
    }

    /** The innermost first. Without a native stack, the library or the kind stands for one. */
    private static List<Place> places(Holding holding) {
        Stream<Place> inner = holding.nativeStack().isEmpty()
                ? Stream.of(new Place('[' + holding.what() + ']', "", 0))
                : holding.nativeStack().stream().map(Profiles::place);
        return Stream.concat(inner, holding.javaFrames().stream().map(Profiles::place))
                .toList();
    }

    private static Place place(NativeFrame frame) {
        return new Place(frame.symbol().isEmpty() ? frame.toString() : frame.symbol(), frame.library(), 0);
    }

    private static Place place(Frame frame) {
        return new Place(
                frame.type() + '.' + frame.method(),
                Objects.requireNonNullElse(frame.file(), ""),
                Math.max(0, frame.line()));
    }
}
