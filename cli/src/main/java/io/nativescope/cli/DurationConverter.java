package io.nativescope.cli;

import io.nativescope.terms.Amounts;
import java.time.Duration;
import picocli.CommandLine;

/** Reads a time such as 15s. A bare number is in seconds. */
final class DurationConverter implements CommandLine.ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        try {
            return Amounts.duration(text.strip().replaceFirst("\\d$", "$0s"), Duration.ofMillis(1));
        } catch (IllegalArgumentException e) {
            throw new CommandLine.TypeConversionException("expected a time such as 100ms, 15s, 5m or 1h");
        }
    }
}
