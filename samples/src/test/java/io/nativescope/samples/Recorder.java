package io.nativescope.samples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs programs in child JVMs under the built agent, in check mode unless told otherwise. */
final class Recorder {
    /** With no optimising compiler, and a late start for the other, short children take three fifths of the time. */
    private static final List<String> LITTLE_COMPILING =
            List.of("-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=5");

    private final Supplier<Path> folder;
    private final List<String> flags = new ArrayList<>();
    private final List<Child> children = new ArrayList<>();
    private List<String> launcher = List.of();
    private Jdk jdk = Jdk.CURRENT;
    private String options = "";
    private List<String> compiling = LITTLE_COMPILING;
    private boolean hasNativeAccess = true;
    private int runs;

    Recorder(Supplier<Path> folder) {
        this.folder = folder;
    }

    Recorder on(Jdk other) {
        jdk = other;
        return this;
    }

    Recorder options(String more) {
        options += ',' + more;
        return this;
    }

    /** Turns on some of the agent's events, such as HandleOpen, with a settings file. */
    Recorder enabling(String... events) throws IOException {
        String settings = Stream.of(events)
                .map("<event name='nativescope.%s'><setting name='enabled'>true</setting></event>"::formatted)
                .collect(Collectors.joining("\n", "<configuration version='2.0'>", "</configuration>"));
        return options("settings=" + Files.writeString(folder.get().resolve("events.jfc"), settings));
    }

    Recorder flags(String... more) {
        flags.addAll(List.of(more));
        return this;
    }

    /** Lets the optimising compiler run, as it does for users. */
    Recorder withC2() {
        compiling = List.of();
        return this;
    }

    Recorder withoutNativeAccess() {
        hasNativeAccess = false;
        return this;
    }

    Recorder launcher(List<String> words) {
        launcher = words;
        return this;
    }

    Jdk jdk() {
        return jdk;
    }

    /** Where the latest run records. */
    Path out() {
        return folder.get().resolve("out" + runs);
    }

    /** Runs a program to a successful end, and checks that Mission Control's rules agree with the report. */
    Outcome run(Program program, String... args) {
        Outcome outcome = report(program, start(program, args).succeed());
        JmcRules.assertAgreeWith(outcome);
        return outcome;
    }

    Child start(Program program, String... args) {
        runs++;
        List<String> all = new ArrayList<>(flags);
        all.add("-javaagent:" + Child.AGENT + "=out=" + out() + ",mode=check" + options);
        return start(command(program, all, args));
    }

    Child startWithoutAgent(Program program, String... args) {
        runs++;
        return start(command(program, flags, args));
    }

    Child start(List<String> command) {
        return start(command, Map.of());
    }

    Child start(List<String> command, Map<String, String> environment) {
        Child child = Child.start(folder.get(), command, environment);
        children.add(child);
        return child;
    }

    Child startIn(Path other, List<String> command) {
        Child child = Child.start(other, command);
        children.add(child);
        return child;
    }

    /** The command line of the built CLI, followed by some more words. */
    List<String> nativescope(List<String> args, List<String> more) {
        return Stream.of(List.of(jdk.tool("java")), LITTLE_COMPILING, List.of("-jar", Child.CLI.toString()), args, more)
                .flatMap(List::stream)
                .toList();
    }

    Outcome report(Program program, Child child) {
        return Outcome.of(program, child, out());
    }

    void close() {
        children.forEach(Child::close);
    }

    private List<String> command(Program program, List<String> jvmFlags, String... args) {
        List<String> quick = new ArrayList<>(compiling);
        quick.add("-XX:-CreateCoredumpOnCrash");
        quick.addAll(jvmFlags);
        return Stream.concat(launcher.stream(), program.command(jdk, quick, args).stream())
                .filter(word -> hasNativeAccess || !word.startsWith("--enable-native-access"))
                .toList();
    }
}
