package io.nativescope.cli;

import io.nativescope.terms.Amounts;
import java.time.Duration;
import picocli.CommandLine;

/** Gives flags the same spellings of a time as the agent's options have. A bare number is in seconds. */
final class DurationConverter implements CommandLine.ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        try {
            return Amounts.duration(text.strip().replaceFirst("\\d$", "$0s"), Duration.ofMillis(1));
        } catch (IllegalArgumentException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }
}
