package io.nativescope.terms;

import java.util.List;
import java.util.function.Predicate;

/**
 * The frames of a stack that a report names. Each is an index, or -1 for none.
 *
 * @param site the first frame outside the JDK and the watched libraries
 * @param caller the first frame in the application's own code, unless that is the site
 */
public record Blame(int site, int caller) {
    /**
     * Returns the index of the site: the first frame, from {@code first} on, that has a line number and is neither the
     * JDK's nor a library's. Failing that it takes such a frame without a line number, and then the innermost of all. It
     * returns -1 if there are no frames.
     */
    public static int site(List<Frame> frames, int first, Predicate<Frame> isLibrarys) {
        int withoutLine = -1;
        for (int i = first; i < frames.size(); i++) {
            Frame frame = frames.get(i);
            if (!frame.isInPlatformPackage() && !isLibrarys.test(frame)) {
                if (frame.line() > 0) {
                    return i;
                }
                withoutLine = withoutLine < 0 && frame.line() != Frame.NATIVE ? i : withoutLine;
            }
        }
        return withoutLine >= 0 || frames.isEmpty() ? withoutLine : 0;
    }

    /** Returns the index of the first frame, from the site on, in the application's own code, or -1 if that is the site or there is none. */
    public static int caller(List<Frame> frames, int site, Predicate<Frame> isOwn) {
        for (int i = Math.max(0, site); i < frames.size(); i++) {
            if (frames.get(i).line() != Frame.NATIVE && isOwn.test(frames.get(i))) {
                return i == site ? -1 : i;
            }
        }
        return -1;
    }

    /** How many frames, innermost first, are the function that was called and its overloads. Those are not at fault. */
    public static int calleeFrames(List<Frame> frames) {
        int count = Math.min(1, frames.size());
        while (count < frames.size()
                && frames.get(0).line() != Frame.NATIVE
                && frames.get(count).method().equals(frames.get(0).method())
                && frames.get(count).type().equals(frames.get(0).type())) {
            count++;
        }
        return count;
    }
}
