package io.nativescope.cli;

import io.nativescope.analysis.Rules;
import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** The rules' thresholds, as flags of the command that this is mixed into. */
@Command
final class ThresholdOptions {
    private final Map<Threshold, OptionSpec> options = new HashMap<>();

    @Spec(Spec.Target.MIXEE)
    void addTo(CommandSpec command) {
        for (Threshold threshold : Rules.thresholds()) {
            command.addOption(options.computeIfAbsent(threshold, ThresholdOptions::option));
        }
    }

    Thresholds thresholds() {
        return new Thresholds(
                threshold -> Objects.requireNonNullElse(options.get(threshold).getValue(), threshold.byDefault()));
    }

    private static OptionSpec option(Threshold threshold) {
        long value = threshold.byDefault();
        return switch (threshold.unit()) {
            case COUNT -> option(threshold, "N", Long.toString(value), new Positive());
            case BYTES ->
                option(threshold, "MB", Long.toString(value >> 20), text -> new Positive().convert(text) << 20);
            case MILLISECONDS ->
                option(
                        threshold,
                        "TIME",
                        value % 1000 == 0 ? value / 1000 + "s" : value + "ms",
                        text -> new DurationConverter().convert(text).toMillis());
        };
    }

    private static OptionSpec option(
            Threshold threshold, String label, String byDefault, CommandLine.ITypeConverter<Long> converter) {
        return OptionSpec.builder("--" + threshold.name())
                .paramLabel(label)
                .type(Long.class)
                .converters(converter)
                .description(threshold.description() + " Default: " + byDefault + '.')
                .build();
    }

    static final class Positive implements CommandLine.ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.matches("0*[1-9]\\d{0,11}")) {
                throw new CommandLine.TypeConversionException("expected a whole number from 1");
            }
            return Long.valueOf(text);
        }
    }
}
