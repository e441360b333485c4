package io.nativescope.read;

import io.nativescope.analysis.text.Words;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;

/** Says how far a long read has come. A short one stays silent. */
public final class Progress implements AutoCloseable {
    public static final Progress SILENT = new Progress(new PrintWriter(Writer.nullWriter()), false, Duration.ofDays(1));

    private static final Duration IN_PLACE = Duration.ofMillis(200);

    private final PrintWriter err;
    private final boolean terminal;
    private final Duration pause;
    private long next;
    private boolean shown;

    /** A terminal gets one line that is rewritten after the pause. A log gets a new line after each pause. */
    public Progress(PrintWriter err, boolean terminal, Duration pause) {
        this.err = err;
        this.terminal = terminal;
        this.pause = pause;
        next = System.nanoTime() + pause.toNanos();
    }

    void show(long bytes, long ofBytes) {
        if (System.nanoTime() - next >= 0) {
            next = System.nanoTime() + (terminal ? IN_PLACE : pause).toNanos();
            shown = true;
            String line = "nativescope: read " + 100 * bytes / ofBytes + "% of " + Words.bytes(ofBytes);
            err.print(terminal ? '\r' + line : line + System.lineSeparator());
            err.flush();
        }
    }

    @Override
    public void close() {
        if (shown && terminal) {
            err.print("\r\033[K");
            err.flush();
        }
    }
}
