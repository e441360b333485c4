package io.nativescope.benchmarks;

import io.nativescope.samples.Child;
import io.nativescope.samples.Jdk;
import io.nativescope.samples.Program;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a workload in fresh JVMs, the variants in turn and round after round, so that drift in the machine falls on all
 * alike. Each round gives one ratio to the first variant, and the table shows their median and range.
 */
final class Comparison {
    static final Jdk JDK = Jdk.CURRENT;

    private Comparison() {}

    /** The workload prints "result VALUE", or "result VALUE BYTES". */
    static void print(String unit, int rounds, Function<Variant, List<String>> command, Variant... variants)
            throws IOException {
        int repeats = Integer.getInteger("rounds", rounds);
        double[][][] results = new double[variants.length][repeats][];
        for (int round = 0; round < repeats; round++) {
            for (int turn = 0; turn < variants.length; turn++) {
                int v = round % 2 == 0 ? turn : variants.length - 1 - turn;
                results[v][round] = run(command.apply(variants[v]));
            }
        }
        boolean bytes = results[0][0].length > 1;
        System.out.println("| | " + unit + " | Ratio | Range |" + (bytes ? " Bytes allocated |" : ""));
        System.out.println("|---|--:|--:|--:|" + (bytes ? "--:|" : ""));
        for (int v = 0; v < variants.length; v++) {
            double[][] rows = results[v];
            double[] ratios = IntStream.range(0, repeats)
                    .mapToDouble(round -> rows[round][0] / results[0][round][0])
                    .sorted()
                    .toArray();
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %.2f | %.2f-%.2f |%s%n",
                    variants[v].name(),
                    median(rows, 0),
                    ratios[repeats / 2],
                    ratios[0],
                    ratios[repeats - 1],
                    bytes ? String.format(Locale.ROOT, " %.1f |", median(rows, 1)) : "");
        }
    }

    static void print(int rounds, Program program, Variant... variants) throws IOException {
        print("ns", rounds, variant -> program.command(JDK, variant.flags()), variants);
    }

    static double[] run(List<String> command) throws IOException {
        try (Scratch folder = Scratch.create();
                Child child = Child.start(folder.path(), command)) {
            return result(child.succeed());
        }
    }

    static double[] result(Child child) {
        String line = child.out()
                .lines()
                .filter(text -> text.startsWith("result "))
                .findFirst()
                .orElseThrow();
        return Stream.of(line.split(" "))
                .skip(1)
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private static double median(double[][] rows, int column) {
        return Stream.of(rows).mapToDouble(row -> row[column]).sorted().toArray()[rows.length / 2];
    }
}
