package io.nativescope.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where something happened, the innermost frame first.
 *
 * @param blamed the index of the frame to blame, or -1 if there are no frames
 */
public record Stack(List<Frame> frames, int blamed) {
    public static final Stack UNKNOWN = new Stack(List.of(), -1);

    /** Blames the first frame with a line number outside the JDK. */
    public static Stack of(List<Frame> frames) {
        int blamed = IntStream.range(0, frames.size())
                .filter(i -> frames.get(i).line() > 0 && !frames.get(i).isJdk())
                .findFirst()
                .orElse(frames.isEmpty() ? -1 : 0);
        return new Stack(frames, blamed);
    }

    public Optional<Frame> site() {
        return blamed < 0 ? Optional.empty() : Optional.of(frames.get(blamed));
    }

    /** The function that was called, as in "H5.H5Fopen". */
    String callee() {
        return frames.isEmpty() ? "" : frames.get(0).function();
    }

    /** The frames that the user's code decides: the site, its callers, and the function that the site calls. */
    List<Frame> usersPart() {
        if (blamed <= 0) {
            return frames;
        }
        List<Frame> part = new ArrayList<>(frames.subList(blamed - 1, frames.size()));
        part.set(0, new Frame(part.get(0).type(), part.get(0).method(), null, 0));
        return part;
    }

    /** Whether the call came from a constructor or initialiser in the called class's own named package. */
    boolean isInCalleesConstructor() {
        return frames.stream()
                .anyMatch(frame -> frame.method().startsWith("<")
                        && !frame.packageName().isEmpty()
                        && frame.packageName().equals(frames.get(0).packageName()));
    }

    /** Whether this was done as a class or a native library was being loaded, and so only once. */
    boolean isOneTime() {
        return !frames.isEmpty() && frames.get(0).isJdk()
                || frames.stream().anyMatch(frame -> frame.method().equals("<clinit>"));
    }

    /** Whether a library did this once, for itself, as it was being initialised. */
    boolean isLibrarySetUp() {
        return frames.subList(0, Math.max(0, blamed)).stream()
                .anyMatch(frame -> frame.method().equals("<clinit>"));
    }
}
