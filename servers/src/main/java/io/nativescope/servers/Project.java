package io.nativescope.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where the sources, the built applications and the tools are. */
final class Project {
    static final Path ROOT = Path.of(System.getProperty("project", "")).toAbsolutePath();

    private Project() {}

    static List<Path> sources(String app) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve("servers/src/apps").resolve(app))) {
            return files.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }

    /** The line of the planted leak as a stack frame ends, such as {@code (Workers.java:18)}. */
    static String markedLine(Server server) throws IOException {
        String app = server.app();
        String mark = "// " + server.mark();
        List<String> marked = new ArrayList<>();
        for (Path source : sources(app)) {
            List<String> lines = Files.readAllLines(source);
            IntStream.range(0, lines.size())
                    .filter(i -> lines.get(i).endsWith(mark))
                    .forEach(i -> marked.add("(" + source.getFileName() + ':' + (i + 1) + ')'));
        }
        if (marked.size() != 1) {
            throw new IOException("one line of " + app + " must end in '" + mark + "', but these do: " + marked);
        }
        return marked.get(0);
    }

    /** Copies the application's jar, so that a build does not change it under a running server. */
    static String copyJar(String app, Path folder) throws IOException {
        return Files.copy(built(app).resolve("app.jar"), folder.resolve("app.jar"))
                .toString();
    }

    /** The application's libraries, as a class path. */
    static String libraries(String app) {
        return built(app).resolve("lib/*").toString();
    }

    private static Path built(String app) {
        return ROOT.resolve("servers/target/apps").resolve(app);
    }
}
