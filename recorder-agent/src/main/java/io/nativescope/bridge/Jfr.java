package io.nativescope.bridge;

import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.TimeZone;
import java.util.function.Supplier;

/** What JFR's own classes are woven to call. */
public final class Jfr {
    private static volatile boolean lacksChunk;
    private static volatile Supplier<TimeZone> zone = TimeZone::getDefault;

    private Jfr() {}

    /** Stands for the abort of the JVM. */
    public static void noChunk(String message) {
        lacksChunk = true;
        throw new NoChunkException(message);
    }

    public static void madeChunk() {
        lacksChunk = false;
    }

    /** Whether the last attempt to make a chunk has failed. */
    public static boolean lacksChunk() {
        return lacksChunk;
    }

    /** JFR writes its samples of old objects just before a new chunk. On JDK 25 a second set in one chunk damages it. */
    public static boolean mayWriteOldObjects(boolean wanted) {
        return wanted && !lacksChunk;
    }

    /** Has the next three methods use this in place of the default time zone. */
    public static void useZone(Supplier<TimeZone> other) {
        zone = other;
    }

    public static TimeZone timeZone() {
        return zone.get();
    }

    public static LocalDateTime localDateTime() {
        return zonedDateTime().toLocalDateTime();
    }

    public static ZonedDateTime zonedDateTime() {
        return ZonedDateTime.now(timeZone().toZoneId());
    }
}
