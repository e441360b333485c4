package io.nativescope.benchmarks;

import static io.nativescope.benchmarks.Workload.JDK;

import io.nativescope.samples.Child;
import io.nativescope.samples.Library;
import io.nativescope.samples.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times the report, in a 256 MB heap, beside a bare scan of the same file. */
final class Reports {
    private static final Map<String, String> ENVIRONMENT =
            Map.of("JDK_JAVA_OPTIONS", "-Xmx256m", "JAVA_HOME", JDK.home().toString());
    private static final int START_TICKS = 48;

    /** With a sample for every small allocation buffer, the events are as small and as many as they can be. */
    private static final String SETTINGS = """
            <configuration version="2.0">
              <event name="jdk.ObjectAllocationSample">
                <setting name="enabled">true</setting><setting name="throttle">off</setting><setting name="stackTrace">true</setting>
              </event>
            </configuration>""";

    private Reports() {}

    static void print() throws IOException {
        System.out.println(
                "| Recording | `nativescope`, s | `java -jar`, s | Scan, s | Ratio |\n|---|--:|--:|--:|--:|");
        try (Scratch folder = Scratch.create()) {
            String launcher = install(folder.path());
            Child.start(
                            folder.path(),
                            Program.of("hdf5/AppendLeak", Library.HDF5_1_10)
                                    .command(
                                            JDK,
                                            Variant.agent("", "mode=check,out=sample")
                                                    .flags(),
                                            "5000"))
                    .succeed();
            compare(launcher, only(folder, "sample"), 11);

            Files.writeString(folder.path().resolve("dense.jfc"), SETTINGS);
            List<String> flags = new ArrayList<>(List.of("-XX:TLABSize=2k", "-XX:-ResizeTLAB"));
            flags.addAll(Variant.agent("", "period=100ms,max-size=200m,settings=dense.jfc,out=large")
                    .flags());
            Child.start(
                            folder.path(),
                            Program.of("work/ActiveSites", Library.API).command(JDK, flags, "55", "allocates"))
                    .succeed();
            Path large = only(folder, "large");
            compare(launcher, large, 3);
            compare(launcher, tenTimes(large), 1);
        }
    }

    /** Lays the launcher and the jar out as the archive does. */
    static String install(Path home) throws IOException {
        Files.copy(Child.CLI, Files.createDirectory(home.resolve("lib")).resolve("nativescope.jar"));
        return Files.copy(
                        Path.of("cli/src/archive/nativescope"),
                        Files.createDirectory(home.resolve("bin")).resolve("nativescope"))
                .toString();
    }

    private static Path only(Scratch folder, String name) {
        return folder.path().resolve(name).toFile().listFiles()[0].toPath();
    }

    /** Repeats the chunks, each copy with an identity of its own. */
    private static Path tenTimes(Path file) throws IOException {
        ByteBuffer chunks = ByteBuffer.wrap(Files.readAllBytes(file));
        Path longer = file.resolveSibling("longer.jfr");
        try (OutputStream out = Files.newOutputStream(longer)) {
            for (int copy = 0; copy < 10; copy++) {
                for (int at = 0; at < chunks.limit(); at += (int) chunks.getLong(at + Long.BYTES)) {
                    chunks.putLong(at + START_TICKS, chunks.getLong(at + START_TICKS) + 1);
                }
                out.write(chunks.array());
            }
        }
        return longer;
    }

    private static void compare(String launcher, Path file, int rounds) throws IOException {
        List<List<String>> commands = List.of(
                List.of("sh", launcher, "report", file.toString()),
                List.of(JDK.tool("java"), "-jar", Child.CLI.toString(), "report", file.toString()),
                Program.of("work/Scan").command(JDK, List.of(), file.toString()));
        double[][] seconds = new double[commands.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < commands.size(); i++) {
                seconds[i][round] = time(file.getParent(), commands.get(i));
            }
        }
        double[] medians = Arrays.stream(seconds)
                .mapToDouble(each -> Arrays.stream(each).sorted().toArray()[rounds / 2])
                .toArray();
        System.out.printf(
                Locale.ROOT,
                "| %,.1f MB | %.2f | %.2f | %.2f | %.2f |%n",
                Files.size(file) / 1e6,
                medians[0],
                medians[1],
                medians[2],
                medians[0] / medians[2]);
    }

    private static double time(Path folder, List<String> command) {
        long start = System.nanoTime();
        Child child = Child.start(folder, command, ENVIRONMENT);
        if (child.finish(Duration.ofMinutes(10)) > 1 || child.err().contains("Error")) {
            throw new IllegalStateException(child.err());
        }
        return (System.nanoTime() - start) / 1e9;
    }
}
