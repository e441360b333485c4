package io.nativescope.terms;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Reads durations and sizes as the JVM's own options write them. */
public final class Amounts {
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES =
            Map.of("k", 1L << 10, "kb", 1L << 10, "m", 1L << 20, "mb", 1L << 20, "g", 1L << 30, "gb", 1L << 30);
    private static final int MAX_DIGITS = 9;

    private Amounts() {}

    public static Duration duration(String text, Duration least) {
        Duration duration =
                Duration.ofMillis(amount(text, MILLIS, "expected a whole number and ms, s, m, h or d, such as 30s"));
        if (duration.compareTo(least) < 0) {
            throw new IllegalArgumentException("the least is " + least.toMillis() + "ms");
        }
        return duration;
    }

    public static long size(String text) {
        long bytes = amount(text, BYTES, "expected a whole number and k, m or g, such as 100m");
        if (bytes < 1 << 20) {
            throw new IllegalArgumentException("the least is 1m");
        }
        return bytes;
    }

    private static long amount(String text, Map<String, Long> units, String expected) {
        int digits = 0;
        while (digits < text.length() && Character.isDigit(text.charAt(digits))) {
            digits++;
        }
        Long unit = units.get(text.substring(digits).strip().toLowerCase(Locale.ROOT));
        if (digits == 0 || digits > MAX_DIGITS || unit == null) {
            throw new IllegalArgumentException(expected);
        }
        return Long.parseLong(text, 0, digits, 10) * unit;
    }
}
