package io.nativescope.read;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.Thresholds;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Streams the events of some recordings. */
public final class Events {
    private Events() {}

    /** Runs the analysis over all that can be read. What cannot is added to the recordings' problems. */
    public static Report analyse(Recordings recordings, Thresholds thresholds) {
        Analysis analysis = new Analysis();
        Set<String> read = new LinkedHashSet<>();
        for (List<Chunk> run : recordings.runs()) {
            String name = run.get(0).name();
            try {
                read(run, analysis);
                read.add(name);
            } catch (NoSuchFileException dropped) {
                // A running JVM drops old chunks as it goes, and each later one stands alone.
            } catch (IOException | RuntimeException | InternalError | OutOfMemoryError | StackOverflowError e) {
                // The JDK's parser trusts the file, so damage can come out as any of these.
                recordings.problems().add(new Problem(name, "it is damaged, and was read only in part (" + e + ')'));
            }
        }
        Report report = analysis.report(thresholds);
        if (report.recordings().isEmpty() && report.findings().isEmpty()) {
            for (String name : read) {
                recordings.problems().add(new Problem(name, "it was recorded without the nativescope agent"));
            }
        }
        return report;
    }

    private static void read(List<Chunk> run, Analysis analysis) throws IOException {
        Path file = run.get(0).file();
        if (run.stream().allMatch(Chunk::isFinished)
                && run.stream().mapToLong(Chunk::size).sum() == Files.size(file)) {
            read(file, analysis);
            return;
        }
        Path copy = Files.createTempFile("nativescope", ".jfr");
        try {
            try (FileChannel out = FileChannel.open(copy, StandardOpenOption.WRITE)) {
                for (Chunk chunk : run) {
                    chunk.copyTo(out);
                }
            }
            read(copy, analysis);
        } finally {
            Files.delete(copy);
        }
    }

    private static void read(Path file, Analysis analysis) throws IOException {
        try (RecordingFile recording = new RecordingFile(file);
                Source source = analysis.source()) {
            while (recording.hasMoreEvents()) {
                RecordedEvent event = recording.readEvent();
                if (Analysis.wants(event.getEventType().getName())) {
                    source.accept(new FileEvent(event));
                }
            }
        }
    }
}
