package io.nativescope.bridge;

/** What JFR is woven to throw where it would abort the JVM, because it cannot make the file for a new chunk. */
public final class NoChunkException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    NoChunkException(String message) {
        super(message);
    }
}
