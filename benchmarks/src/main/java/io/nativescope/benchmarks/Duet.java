package io.nativescope.benchmarks;

import io.nativescope.samples.Child;
import io.nativescope.samples.Jdk;
import io.nativescope.samples.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs a workload in two JVMs at once, the base and a variant, and pins both to one core once they are warm. They then
 * take turns every few milliseconds, so a noisy machine slows both alike.
 */
final class Duet {
    /** A heap that is still being touched for the first time costs a page fault for every few objects. */
    private static final List<String> HEAP = List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");

    private Duet() {}

    /** The first variant is the base. */
    static void print(int rounds, Program program, Variant... variants) {
        print(rounds, Workload.JDK, program, variants);
    }

    static void print(int rounds, Jdk jdk, Program program, Variant... variants) {
        Function<Variant, List<String>> command = variant -> program.command(jdk, withHeap(variant));
        // -Dvariants=2 measures only production mode, as when tuning it.
        List<Variant> wanted = Stream.of(variants)
                .limit(Integer.getInteger("variants", variants.length))
                .toList();
        Table.print("CPU ns", rounds, wanted, variant -> {
            try (Scratch folder = Scratch.create();
                    Child base = Child.start(folder.path(), command.apply(variants[0]));
                    Child other = Child.start(folder.path(), command.apply(variant))) {
                pin(base.await("ready"), folder);
                pin(other.await("ready"), folder);
                Files.createFile(folder.path().resolve("go"));
                return List.of(Workload.result(base.succeed()), Workload.result(other.succeed()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static List<String> withHeap(Variant variant) {
        return Stream.concat(HEAP.stream(), variant.flags().stream()).toList();
    }

    private static void pin(Child child, Scratch folder) {
        ProcessHandle jvm = Stream.concat(
                        Stream.of(child.process().toHandle()), child.process().descendants())
                .filter(process -> process.info().command().orElse("").endsWith("java"))
                .findFirst()
                .orElseThrow();
        Child.start(folder.path(), List.of("taskset", "--all-tasks", "--pid", "1", Long.toString(jvm.pid())))
                .succeed();
    }
}
