package io.nativescope.probe;

/** A probe file that cannot be used. The message names the file and, for a mistake in it, the line. */
public final class ProbeException extends Exception {
    private static final long serialVersionUID = 1;

    ProbeException(String place, String problem) {
        super(place + ": " + problem);
    }
}
