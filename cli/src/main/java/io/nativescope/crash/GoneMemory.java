package io.nativescope.crash;

import io.nativescope.analysis.text.Words;
import io.nativescope.terms.Frame;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the agent writes when a JVM crashes on memory that has lately gone.
 *
 * @param how {@code freed} or {@code unmapped}
 * @param inSameCall whether the call that did it is the one that crashed, and so has no stack here
 * @param nativeStack as events carry it
 */
public record GoneMemory(String how, String detail, boolean inSameCall, List<Frame> stack, String nativeStack) {
    private static final Pattern FILE =
            Pattern.compile("(?s)(freed|unmapped)\t(\\d{1,18})\t(\\d{1,18})\t(\\d{1,9})\t([01])\n(.*?)(?<=\n)\n(.*)");
    private static final Pattern FRAME = Pattern.compile("([^\t\n]+)\t([^\t\n]+)\t([^\t\n]*)\t(-?\\d{1,9})\n");

    public static Optional<GoneMemory> parse(String text) {
        Matcher found = FILE.matcher(text.replace("\r", ""));
        if (!found.matches()) {
            return Optional.empty();
        }
        long seconds = Long.parseLong(found.group(4));
        String detail = "at offset " + Words.number(Long.parseLong(found.group(3))) + " of "
                + Words.bytes(Long.parseLong(found.group(2))) + " that had been " + found.group(1)
                + (seconds < 2 ? " just before" : " " + Words.duration(Duration.ofSeconds(seconds)) + " before");
        List<Frame> stack = FRAME.matcher(found.group(6))
                .results()
                .map(frame -> Frame.of(new StackTraceElement(
                        frame.group(1),
                        frame.group(2),
                        frame.group(3).isEmpty() ? null : frame.group(3),
                        Integer.parseInt(frame.group(4)))))
                .toList();
        return Optional.of(new GoneMemory(found.group(1), detail, found.group(5).equals("1"), stack, found.group(7)));
    }
}
