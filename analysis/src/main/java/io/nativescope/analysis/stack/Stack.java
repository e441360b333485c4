package io.nativescope.analysis.stack;

import io.nativescope.terms.Blame;
import io.nativescope.terms.Frame;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where something happened, the innermost frame first.
 *
 * @param blamed the index of the frame to blame, or -1 if there are no frames
 */
public record Stack(List<Frame> frames, int blamed) {
    public static final Stack UNKNOWN = new Stack(List.of(), -1);

    private static final List<String> RUNNERS = List.of("org.junit.", "junit.", "org.testng.", "org.apache.maven.");

    /** For a stack in which the agent has blamed no frame, so that libraries are not known. */
    public static Stack of(List<Frame> frames) {
        return new Stack(frames, Blame.site(frames, 0, frame -> false));
    }

    /** Whether this is work of the agent or of JFR. */
    public boolean isRecorders() {
        for (Frame frame : frames) {
            if (frame.type().startsWith("io.nativescope.") || frame.type().startsWith("jdk.jfr.")) {
                return true;
            }
        }
        return false;
    }

    public Optional<Frame> site() {
        return blamed < 0 ? Optional.empty() : Optional.of(frames.get(blamed));
    }

    /** The site and its callers. */
    public List<Frame> fromSite() {
        return frames.subList(Math.max(0, blamed), frames.size());
    }

    /** The function that was called, as in "H5.H5Fopen". */
    public String callee() {
        if (frames.isEmpty()) {
            return "";
        }
        // The innermost frame may lie deep in a library. What the site itself called says more.
        Frame called = frames.get(
                frames.get(0).method().equals("<init>") || frames.get(0).isJdk() ? Math.max(0, blamed - 1) : 0);
        return called.method().equals("<init>") ? "new " + called.function().replace(".<init>", "") : called.function();
    }

    public boolean isAllJdk() {
        return !frames.isEmpty() && frames.stream().allMatch(Frame::isJdk);
    }

    /** Whether a class loader did this as it read a class, which the program cannot help. */
    public boolean isLoadingClass() {
        return frames.stream()
                .anyMatch(frame -> frame.type().equals("java.lang.ClassLoader")
                        && frame.method().equals("loadClass"));
    }

    public boolean isInInitialiser() {
        return frames.stream().anyMatch(frame -> frame.method().equals("<clinit>"));
    }

    /** The frames that the user's code decides: the function that the site calls, the site, and its {@link #callers}. */
    public List<Frame> usersPart() {
        if (blamed <= 0) {
            return callers().mapToObj(frames::get).toList();
        }
        Frame called = frames.get(blamed - 1);
        return Stream.concat(
                        Stream.of(new Frame(called.type(), called.method(), null, 0)),
                        callers().mapToObj(frames::get))
                .toList();
    }

    /** The indexes of the site and its callers. Reflection and test runners take other paths from call to call. */
    public IntStream callers() {
        return IntStream.range(Math.max(0, blamed), frames.size())
                .takeWhile(i ->
                        i == blamed || RUNNERS.stream().noneMatch(frames.get(i).type()::startsWith))
                .filter(i -> i == blamed || !frames.get(i).isJdk());
    }

    /** Whether the call came from a constructor or initialiser in the called class's own named package. */
    public boolean isInCalleesConstructor() {
        return frames.stream()
                .anyMatch(frame -> frame.method().startsWith("<")
                        && !frame.packageName().isEmpty()
                        && frame.packageName().equals(frames.get(0).packageName()));
    }

    /** Whether this was done as a class or a native library was being loaded, and so only once. */
    public boolean isOneTime() {
        return !frames.isEmpty() && frames.get(0).isJdk() || isInInitialiser();
    }

    /** Whether a library did this once, for itself, as it was being initialised. */
    public boolean isLibrarySetUp() {
        return frames.subList(0, Math.max(0, blamed)).stream()
                .anyMatch(frame -> frame.method().equals("<clinit>"));
    }
}
