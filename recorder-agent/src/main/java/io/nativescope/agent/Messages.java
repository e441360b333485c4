package io.nativescope.agent;

/** The agent's voice. It avoids logging frameworks, which must not be initialised before the application wants them. */
public final class Messages {
    private Messages() {}

    public static void say(String message) {
        System.err.println("nativescope: " + message);
    }
}
