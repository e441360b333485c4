package io.nativescope.benchmarks;

import io.nativescope.samples.Child;
import io.nativescope.samples.Jdk;
import java.util.List;
import java.util.stream.Stream;

/** A program that prints "result" and some numbers. */
final class Workload {
    static final Jdk JDK = Jdk.CURRENT;

    private Workload() {}

    static double[] run(List<String> command) {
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
}
