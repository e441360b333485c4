package io.nativescope.cli;

import io.nativescope.analysis.Thresholds;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The rules' {@link Thresholds}, as flags. */
final class ThresholdOptions {
    @Option(
            names = "--min-growth",
            paramLabel = "N",
            converter = Positive.class,
            description = "The least rise in a site's live count that is growth. Default: 10.")
    private long minGrowth = Thresholds.DEFAULT.minGrowth();

    @Option(
            names = "--min-references",
            paramLabel = "N",
            converter = Positive.class,
            description = "How many global references from one site are no cache. Default: 100.")
    private long minReferences = Thresholds.DEFAULT.minReferences();

    @Option(
            names = "--section-info",
            paramLabel = "TIME",
            converter = Time.class,
            description = "The shortest critical section to list. Default and least: 10ms.")
    private Duration sectionInfo = Thresholds.DEFAULT.sectionInfo();

    @Option(
            names = "--section-warning",
            paramLabel = "TIME",
            converter = Time.class,
            description = "The shortest critical section that is a warning. Default: 100ms.")
    private Duration sectionWarning = Thresholds.DEFAULT.sectionWarning();

    @Option(
            names = "--stall",
            paramLabel = "TIME",
            converter = Time.class,
            description = "The shortest wait for an MPI request that is a warning. Default: 10s.")
    private Duration stall = Thresholds.DEFAULT.stall();

    Thresholds thresholds() {
        return new Thresholds(minGrowth, minReferences, sectionInfo, sectionWarning, stall);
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
