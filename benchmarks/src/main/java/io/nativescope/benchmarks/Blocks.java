package io.nativescope.benchmarks;

import static io.nativescope.benchmarks.Workload.JDK;

import io.nativescope.samples.Child;
import io.nativescope.samples.Jdk;
import io.nativescope.samples.Library;
import io.nativescope.samples.Program;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How soon the hooks on the allocator name a slow leak, and whether real libraries bear them for long. */
final class Blocks {
    private static final Pattern RATE = Pattern.compile("growing\\s+(\\d+)\\s+kB/s");

    private Blocks() {}

    /** One line loses 1,000 bytes every 10 ms, beside a hundred times as many blocks of that size that are freed. */
    static void slowLeak() throws InterruptedException {
        for (int round = 0; round < Integer.getInteger("rounds", 5); round++) {
            try (Scratch folder = Scratch.create()) {
                List<String> command = Program.of("memory/Growing")
                        .command(JDK, Variant.agent("", "out=out").flags(), "slow", "100000");
                try (Child service = Child.start(folder.path(), command)) {
                    service.await("serving");
                    Thread.sleep(60_000);
                }
                String report = report(folder, "out");
                Matcher rate = RATE.matcher(report);
                System.out.println(
                        report.contains("at Growing.grow(") && rate.find()
                                ? "Named after a minute, as " + rate.group(1) + " kB/s."
                                : "Not named after a minute.");
            }
        }
    }

    /** Runs both modes on each JDK, all at once. */
    static void soak() {
        Program program = Program.of(
                "work/FiveLibraries",
                Library.HDF5_1_10,
                Library.fromCentral(
                        "rocksdbjni-11.8.1-linux64", "sqlite-jdbc-3.54.1.0", "zstd-jni-1.6.0-1", "jna-5.14.0"));
        try (Scratch folder = Scratch.create()) {
            Map<String, Child> children = new LinkedHashMap<>();
            for (Jdk jdk : Jdk.installed()) {
                for (String mode : List.of("production", "check")) {
                    String out = mode + '-' + jdk.feature();
                    // Without trimming, glibc keeps hundreds of MB for these threads, which is a true finding.
                    List<String> flags = List.of(
                            Variant.agent("", "mode=" + mode + ",out=" + out)
                                    .flags()
                                    .get(0),
                            "-XX:TrimNativeHeapInterval=5000");
                    children.put(out, Child.start(folder.path(), program.command(jdk, flags, "600")));
                }
            }
            children.forEach((out, child) -> {
                int status = child.finish(Duration.ofMinutes(12));
                System.out.println("### " + out + ": exit status " + status + "\n\n```\n" + child.out() + child.err()
                        + report(folder, out) + "```\n");
            });
        }
    }

    private static String report(Scratch folder, String out) {
        Child report =
                Child.start(folder.path(), List.of(JDK.tool("java"), "-jar", Child.CLI.toString(), "report", out));
        report.finish();
        return report.out() + report.err();
    }
}
