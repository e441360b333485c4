package io.nativescope.probe;

/** A mistake in a probe file. The message names the file and the line. */
public final class ProbeException extends Exception {
    private static final long serialVersionUID = 1;

    ProbeException(String source, int line, String problem) {
        super(source + ':' + line + ": " + problem);
    }
}
