package io.nativescope.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads a time such as 15s. A bare number is in seconds. */
final class Time implements CommandLine.ITypeConverter<Duration> {
    private static final Pattern TIME = Pattern.compile("\\s*(\\d{1,7})\\s*(ms|s|m|h|)\\s*");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "", 1000L, "s", 1000L, "m", 60_000L, "h", 3_600_000L);

    @Override
    public Duration convert(String text) {
        Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
        if (!time.matches() || Long.parseLong(time.group(1)) == 0) {
            throw new CommandLine.TypeConversionException("expected a time such as 100ms, 15s, 5m or 1h");
        }
        return Duration.ofMillis(Long.parseLong(time.group(1)) * MILLIS.get(time.group(2)));
    }
}
