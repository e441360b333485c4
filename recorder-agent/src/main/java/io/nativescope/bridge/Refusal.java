package io.nativescope.bridge;

/** Carries the one exception that a hook may throw into the application, and only with {@code use-after-close=throw} or in a checked test. It also ends JFR's shutdown hook. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final IllegalStateException exception;

    public Refusal(IllegalStateException exception) {
        super(null, null, false, false);
        this.exception = exception;
    }
}
