package io.nativescope.samples;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An installed JDK. */
public record Jdk(Path home, int feature) {
    public static final Jdk CURRENT =
            new Jdk(Path.of(System.getProperty("java.home")), Runtime.version().feature());

    /** This JDK; JDK 21 if {@code JDK21_HOME} names it; and JDK 25 if {@code JDK25_HOME} does or it lies under {@code /usr/lib/jvm}. */
    public static List<Jdk> installed() {
        String[] names = new File("/usr/lib/jvm").list((folder, name) -> name.contains("-25-"));
        Stream<Jdk> newest = Stream.concat(
                        Stream.ofNullable(System.getenv("JDK25_HOME")),
                        Stream.ofNullable(names).flatMap(Stream::of).map(name -> "/usr/lib/jvm/" + name))
                .limit(CURRENT.feature == 25 ? 0 : 1)
                .map(home -> new Jdk(Path.of(home), 25));
        Stream<Jdk> between = Stream.ofNullable(System.getenv("JDK21_HOME")).map(home -> new Jdk(Path.of(home), 21));
        return Stream.of(Stream.of(CURRENT), between, newest)
                .flatMap(some -> some)
                .toList();
    }

    /** Fails without JDK 25: a test that cannot run must not pass. */
    public static Jdk newest() {
        return installed().stream()
                .filter(jdk -> jdk.feature >= 25)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("JDK 25 is missing; install it, and set JDK25_HOME"));
    }

    public String tool(String name) {
        return home.resolve("bin").resolve(name).toString();
    }

    @Override
    public String toString() {
        return "JDK " + feature;
    }
}
