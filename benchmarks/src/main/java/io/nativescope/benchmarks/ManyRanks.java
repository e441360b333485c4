package io.nativescope.benchmarks;

import io.nativescope.samples.Child;
import io.nativescope.samples.Library;
import io.nativescope.samples.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import jdk.jfr.consumer.RecordingFile;

/** Times a report over 1,000 ranks. They are copies of one real recording, each given an identity of its own. */
final class ManyRanks {
    private static final int RANKS = 1000;
    private static final int START_TICKS = 48;

    private ManyRanks() {}

    static void print() throws IOException {
        try (Scratch folder = Scratch.create()) {
            Program program = Program.of("mpi/ForgottenWait", Library.OPEN_MPI);
            Child.start(
                            folder.path(),
                            program.command(
                                    Workload.JDK,
                                    Variant.agent("", "mode=check,out=one").flags()))
                    .succeed();
            Path original = folder.path().resolve("one").toFile().listFiles()[0].toPath();
            long id = RecordingFile.readAllEvents(original).stream()
                    .filter(event -> event.hasField("jvm"))
                    .findFirst()
                    .orElseThrow()
                    .getLong("jvm");
            String bytes = Files.readString(original, StandardCharsets.ISO_8859_1);
            Path ranks = Files.createDirectory(folder.path().resolve("ranks"));
            for (int rank = 0; rank < RANKS; rank++) {
                ByteBuffer copy = ByteBuffer.wrap(
                        bytes.replace(varint(id), varint(id ^ rank)).getBytes(StandardCharsets.ISO_8859_1));
                copy.putLong(START_TICKS, copy.getLong(START_TICKS) + rank);
                Files.write(ranks.resolve(rank + ".jfr"), copy.array());
            }
            long start = System.nanoTime();
            Child report = Child.start(
                    folder.path(),
                    List.of(Workload.JDK.tool("java"), "-Xmx256m", "-jar", Child.CLI.toString(), "report", "ranks"));
            report.finish();
            System.out.printf(
                    Locale.ROOT,
                    "%.0f s for %,d kB each, in a 256 MB heap: %s%n",
                    (System.nanoTime() - start) / 1e9,
                    bytes.length() / 1000,
                    report.out()
                            .lines()
                            .filter(line -> line.startsWith("WARNING"))
                            .findFirst()
                            .orElse(report.err()));
        }
    }

    private static String varint(long value) {
        return value < 0x80 ? String.valueOf((char) value) : (char) (value & 0x7F | 0x80) + varint(value >>> 7);
    }
}
