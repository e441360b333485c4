package io.nativescope.analysis.stack;

import io.nativescope.terms.Blame;
import io.nativescope.terms.Frame;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where something happened, the innermost frame first.
 *
 * @param blamed the index of the frame to blame, or -1 if there are no frames
 * @param own the index of the first frame in the application's own code, or -1 if that is the blamed one or there is none
 * @param tests the test that it arose in. If there are several they ran at once, and it is not known which it was.
 */
public record Stack(List<Frame> frames, int blamed, int own, List<String> tests) {
    public static final Stack UNKNOWN = new Stack(List.of(), -1, -1, List.of());

    private static final List<String> RUNNERS = List.of("org.junit.", "junit.", "org.testng.", "org.apache.maven.");

    /** For a stack in which the agent has blamed no frame, so that libraries are not known. */
    public static Stack of(List<Frame> frames) {
        return blaming(frames, Blame.site(frames, 0, frame -> false));
    }

    /** A stack with no caller, whose site is the frame at this index. */
    public static Stack blaming(List<Frame> frames, int site) {
        return new Stack(frames, site, -1, List.of());
    }

    /** The same stack, with the first frame that passes the test as its caller. What started a test runner is no caller. */
    public Stack ownedBy(Predicate<Frame> isOwn) {
        int caller = Blame.caller(frames, blamed, isOwn);
        return new Stack(frames, blamed, callers().anyMatch(i -> i == caller) ? caller : -1, tests);
    }

    /** Whether this is work of the agent or of JFR. What JUnit calls is not, though the extension called JUnit. */
    public boolean isRecorders() {
        for (Frame frame : frames) {
            if (frame.type().startsWith("org.junit.")) {
                return false;
            }
            if (frame.type().startsWith("io.nativescope.") || frame.type().startsWith("jdk.jfr.")) {
                return true;
            }
        }
        return false;
    }

    public Optional<Frame> site() {
        return blamed < 0 ? Optional.empty() : Optional.of(frames.get(blamed));
    }

    /** The first frame in the application's own code, unless that is the site. */
    public Optional<Frame> caller() {
        return own < 0 ? Optional.empty() : Optional.of(frames.get(own));
    }

    /** The line that a report leads with: the caller, or else the site. */
    public Optional<Frame> lead() {
        return caller().or(this::site);
    }

    /** The leading line and its callers. */
    public List<Frame> fromLead() {
        return own < 0 ? fromSite() : frames.subList(own, frames.size());
    }

    /** How the caller came to the site, with the frames between folded into their number. */
    public Optional<String> wayToSite() {
        int between = own - blamed - 1;
        return caller().map(frame ->
                (between == 0 ? "which calls " : "which calls, through " + between + " more, ") + frames.get(blamed));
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
                frames.get(0).method().equals("<init>") || frames.get(0).isInPlatformPackage()
                        ? Math.max(0, blamed - 1)
                        : 0);
        return called.method().equals("<init>") ? "new " + called.function().replace(".<init>", "") : called.function();
    }

    /** Whether both blame the same line, called from the same lines as far as both know them. */
    public boolean isAtLineOf(Stack other) {
        List<Frame> ours = fromSite();
        List<Frame> others = other.fromSite();
        int known = Math.min(ours.size(), others.size());
        return known > 0 && ours.subList(0, known).equals(others.subList(0, known));
    }

    /** Whether the agent took no stack, and knows only the Java method that was called. */
    public boolean isCalleeOnly() {
        return frames.size() == 1 && frames.get(0).line() != Frame.NATIVE;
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

    public boolean isLoadingLibrary() {
        return !frames.isEmpty() && frames.get(0).type().startsWith("jdk.internal.loader.");
    }

    public boolean isInInitialiser() {
        return frames.stream().anyMatch(frame -> frame.method().equals("<clinit>"));
    }

    /** The frames that tell one fault from another: the function that the site calls, and the {@link #decisive} ones. */
    public List<Frame> usersPart() {
        Stream<Frame> called = blamed <= 0
                ? Stream.empty()
                : Stream.of(frames.get(blamed - 1)).map(frame -> new Frame(frame.type(), frame.method(), null, 0));
        return Stream.concat(called, decisive().mapToObj(frames::get)).toList();
    }

    /** The indexes of the site and its callers, without those between the site and the application's own code. */
    public IntStream decisive() {
        return callers().filter(i -> i == blamed || i >= own);
    }

    /** Reflection and test runners take other paths from call to call, so they are left out. */
    private IntStream callers() {
        return IntStream.range(Math.max(0, blamed), frames.size())
                .takeWhile(i ->
                        i == blamed || RUNNERS.stream().noneMatch(frames.get(i).type()::startsWith))
                .filter(i -> i == blamed || !frames.get(i).isInPlatformPackage());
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

    /** Where a thread has no Java frames, the one native function that stands for them does not count. */
    public boolean hasJavaFrames() {
        return frames.size() > 1 || !frames.isEmpty() && frames.get(0).line() != Frame.NATIVE;
    }
}
