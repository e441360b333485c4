package io.nativescope.ledger;

import io.nativescope.events.SiteEvent;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;

/** A whole stack at which something was opened or went wrong. It holds only text, so it keeps no class alive. */
public final class Site {
    private final int id;
    private final String kind;
    private final StackTraceElement[] frames;
    private final String line;
    private final String author;
    private final Site unsampled;
    private final AtomicLong opened = new AtomicLong();
    private volatile long writtenInChunk = -1;

    Site(int id, String kind, StackTraceElement[] frames, StackTraceElement blamed, Site unsampled) {
        this.id = id;
        this.kind = kind;
        this.frames = frames;
        this.line = blamed == null ? "" : text(blamed);
        // What JNI code takes, the native method's own code must release.
        author = blamed == null ? "" : (kind.startsWith("jni.") ? frames[0] : blamed).getClassName();
        this.unsampled = unsampled == null ? this : unsampled;
    }

    public int id() {
        return id;
    }

    public String kind() {
        return kind;
    }

    /** The frame to blame, as a stack trace would print it. */
    public String line() {
        return line;
    }

    /** Counts opens made here. The estimate for a sampled open is the number of opens that it stands for. */
    public void addOpened(long weight) {
        opened.addAndGet(weight);
    }

    /** Whether the function that was called is the JDK's. */
    public boolean isInJdk() {
        return frames.length > 0 && Sites.isJdk(frames[0]);
    }

    /** Whether a thread with this stack is at this site. Such a stack, unlike a throwable's, shows lambdas' frames. */
    public boolean isAt(StackTraceElement[] stack) {
        int matched = 0;
        for (int i = 0; i < stack.length && matched < frames.length && (matched > 0 || i < 2); i++) {
            matched += text(stack[i]).equals(text(frames[matched])) ? 1 : 0;
        }
        return matched > 0 && matched == frames.length;
    }

    long opened() {
        return opened.get();
    }

    /** The site that takes the handles of the same opener for which no stack was taken. */
    Site unsampled() {
        return unsampled;
    }

    void writeOnce(long chunk, Jars jars) {
        if (writtenInChunk != chunk) {
            writtenInChunk = chunk;

            SiteEvent event = new SiteEvent();
            event.siteId = id;
            event.site = line;
            event.stack = text(frames);
            event.jar = author.isEmpty() ? "" : jars.libraryOf(author);
            event.commit();
        }
    }

    /** A stack as events carry it. */
    public static String text(StackTraceElement[] frames) {
        StringJoiner stack = new StringJoiner("\n");
        for (StackTraceElement frame : frames) {
            stack.add(text(frame));
        }
        return stack.toString();
    }

    /** Readers split a stack at line ends and a frame at its last parenthesis, so names must not add either. */
    private static String text(StackTraceElement frame) {
        String file = frame.getFileName() == null
                ? "Unknown Source"
                : frame.getFileName().replace('(', '[');
        String place = frame.isNativeMethod()
                ? "Native Method"
                : frame.getLineNumber() > 0 ? file + ':' + frame.getLineNumber() : file;
        return (frame.getClassName() + '.' + frame.getMethodName() + '(' + place + ')').replace('\n', ' ');
    }
}
