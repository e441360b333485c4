package io.nativescope.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes the agent's messages straight to standard error. {@code System.err} may have been replaced by the application's
 * code, and a logging framework must not be initialised before the application wants it.
 */
public final class Messages {
    private static final OutputStream ERR = new FileOutputStream(FileDescriptor.err);

    private Messages() {}

    public static void say(String message) {
        try {
            ERR.write(("nativescope: " + message + System.lineSeparator()).getBytes(UTF_8));
        } catch (IOException closed) {
            // The report says the same.
        }
    }
}
