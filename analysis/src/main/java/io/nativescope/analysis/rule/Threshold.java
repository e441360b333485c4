package io.nativescope.analysis.rule;

import java.time.Duration;

/**
 * A line that a rule draws, and that users may move.
 *
 * @param name the command line's flag without its dashes, such as {@code min-growth}. It never changes.
 * @param description a sentence
 * @param byDefault a count, milliseconds or bytes, as the unit says
 */
public record Threshold(String name, String title, String description, Unit unit, long byDefault) {
    /** What a threshold's value counts. */
    public enum Unit {
        COUNT,
        MILLISECONDS,
        BYTES
    }

    public static Threshold count(String name, String title, String description, long byDefault) {
        return new Threshold(name, title, description, Unit.COUNT, byDefault);
    }

    public static Threshold time(String name, String title, String description, Duration byDefault) {
        return new Threshold(name, title, description, Unit.MILLISECONDS, byDefault.toMillis());
    }

    public static Threshold megabytes(String name, String title, String description, long byDefault) {
        return new Threshold(name, title, description, Unit.BYTES, byDefault << 20);
    }
}
