package io.nativescope.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Measures each variant beside the first, round after round, and prints the medians as Markdown. */
final class Table {
    private Table() {}

    /** {@code pair} returns the base's results and a variant's. */
    static void print(String unit, int defaultRounds, List<Variant> variants, Function<Variant, List<double[]>> pair) {
        int rounds = Integer.getInteger("rounds", defaultRounds);
        System.out.println("| | " + unit + " | " + variants.get(0).name() + " | Ratio | Range of ratios |");
        System.out.println("|---|--:|--:|--:|--:|");
        for (Variant variant : variants.subList(1, variants.size())) {
            List<List<double[]>> pairs =
                    Stream.generate(() -> pair.apply(variant)).limit(rounds).toList();
            double[] ratios = sorted(pairs, both -> both.get(1)[0] / both.get(0)[0]);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %,.0f | %.2f | %.2f-%.2f |%n",
                    variant.name(),
                    sorted(pairs, both -> both.get(1)[0])[rounds / 2],
                    sorted(pairs, both -> both.get(0)[0])[rounds / 2],
                    ratios[rounds / 2],
                    ratios[0],
                    ratios[rounds - 1]);
        }
    }

    private static double[] sorted(List<List<double[]>> pairs, ToDoubleFunction<List<double[]>> figure) {
        return pairs.stream().mapToDouble(figure).sorted().toArray();
    }
}
