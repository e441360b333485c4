package io.nativescope.benchmarks;

import static io.nativescope.benchmarks.Variant.PRODUCTION;
import static io.nativescope.benchmarks.Workload.JDK;

import io.nativescope.samples.Child;
import io.nativescope.samples.Library;
import io.nativescope.samples.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordingFile;

/** What the agent keeps and writes over a long time, and what its threads cost each other. */
final class Bounds {
    private static final double MB = 1 << 20;

    private Bounds() {}

    static void soak() {
        Program program = Program.of("work/Soak", Library.API);
        List<String> flags = Variant.agent("", "mode=production").flags();
        try (Scratch folder = Scratch.create();
                Child leaking = Child.start(folder.path(), program.command(JDK, flags, "leaking"));
                Child balanced = Child.start(folder.path(), program.command(JDK, flags, "balanced"))) {
            System.out.println("| Heap in use, MB | At the start | 1 min | 5 min | 10 min |\n|---|--:|--:|--:|--:|");
            for (Child child : List.of(leaking, balanced)) {
                child.finish(Duration.ofMinutes(12));
                System.out.println(Arrays.stream(Workload.result(child))
                        .mapToObj(bytes -> String.format(Locale.ROOT, "%.1f", bytes / MB))
                        .collect(Collectors.joining(
                                " | ", child == leaking ? "| All leaked | " : "| None leaked | ", " |")));
            }
        }
    }

    /** An hour at the default period is 360 snapshots in one chunk, and here they come every 100 ms. */
    static void eventVolume() throws IOException {
        try (Scratch folder = Scratch.create()) {
            List<String> flags = Variant.agent("", "mode=check,period=100ms,settings=none,out=out")
                    .flags();
            Child.start(
                            folder.path(),
                            Program.of("work/ActiveSites", Library.API).command(JDK, flags, "40"))
                    .succeed();
            Path file = folder.path().resolve("out").toFile().listFiles()[0].toPath();
            Map<String, Long> counts = RecordingFile.readAllEvents(file).stream()
                    .collect(Collectors.groupingBy(event -> event.getEventType().getName(), Collectors.counting()));
            long snapshots = counts.get("nativescope.Snapshot");
            System.out.printf(
                    Locale.ROOT,
                    "%.1f MB an hour, with %d sites in each snapshot.%n",
                    Files.size(file) / MB * 360 / snapshots,
                    counts.get("nativescope.HandleSnapshot") / snapshots);
        }
    }

    /** A site loses 100 ids a second, through the same helper as 200,000 balanced opens a second. */
    static void slowLeak() throws InterruptedException {
        int rounds = Integer.getInteger("rounds", 5);
        int named = 0;
        for (int round = 0; round < rounds; round++) {
            try (Scratch folder = Scratch.create()) {
                List<String> flags = Variant.agent("", "period=1s,out=out").flags();
                try (Child server = Child.start(
                        folder.path(),
                        Program.of("hdf5/Server", Library.HDF5_1_10).command(JDK, flags, "200000"))) {
                    server.await("serving");
                    Thread.sleep(15_000);
                }
                Child report = Child.start(
                        folder.path(), List.of(JDK.tool("java"), "-jar", Child.CLI.toString(), "report", "out"));
                named += report.finish() == 1
                                && report.out().contains("at Server.main(")
                                && report.out().contains("\n1 warning")
                        ? 1
                        : 0;
            }
        }
        System.out.println("Named with its stack, and alone, in " + named + " of " + rounds
                + " JVMs that were killed after 15 s.");
    }

    static void twoThreads() {
        System.out.println("| | ns for an open and a close | Waits in a million |\n|---|--:|--:|");
        for (String way : List.of("alone", "kinds", "ids")) {
            double[] result =
                    Workload.run(Program.of("work/TwoThreads", Library.API).command(JDK, PRODUCTION.flags(), way));
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.0f | %.1f |%n",
                    way.equals("alone") ? "One thread" : "Two, with different " + way,
                    result[0],
                    result[1]);
        }
    }
}
