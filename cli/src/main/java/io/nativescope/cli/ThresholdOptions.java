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

    @Option(
            names = "--memory-growth",
            paramLabel = "MB",
            converter = Positive.class,
            description = "The least rise in the heap or the process that is growth. Default: 32.")
    private long memoryGrowth = Thresholds.DEFAULT.memoryGrowth() >> 20;

    @Option(
            names = "--memory-time",
            paramLabel = "TIME",
            converter = Time.class,
            description = "How long that rise must last. Default: 15s.")
    private Duration memoryTime = Thresholds.DEFAULT.memoryTime();

    Thresholds thresholds() {
        return new Thresholds(
                minGrowth, minReferences, sectionInfo, sectionWarning, stall, memoryGrowth << 20, memoryTime);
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
