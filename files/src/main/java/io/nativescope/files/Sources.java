package io.nativescope.files;

import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the source file of a frame. A name from a recording is only ever looked up among the files that were found. */
public final class Sources {
    private static final int MAX_ENTRIES = 200_000;
    private static final int MAX_MEGABYTES = 4;
    private static final Pattern SOURCE = Pattern.compile(".*\\.(java|kt|scala|groovy)");
    private static final Pattern PACKAGE = Pattern.compile("(?m)^[ \\t]*package[ \\t]+([\\w.]+)");

    /** A line of a file whose path starts at the repository's root, and has forward slashes. */
    public record Line(String path, int number, String text) {}

    private record Text(Path file, String packageName, List<String> lines) {}

    private final List<Path> folders;
    private final Map<String, List<Text>> read = new HashMap<>();
    private Map<String, List<Path>> byName;
    private int entries;

    public Sources(List<Path> folders) {
        this.folders = folders;
    }

    /** Nothing if the file is not there, is too short, or cannot be told from a namesake. */
    public Optional<Line> find(Frame frame) {
        if (frame.file() == null || frame.line() <= 0 || frame.isJdk()) {
            return Optional.empty();
        }
        List<Text> texts = read.computeIfAbsent(frame.file(), this::readAll).stream()
                .filter(text -> text.packageName().equals(frame.packageName())
                        && frame.line() <= text.lines().size())
                .toList();
        return texts.stream()
                .filter(text -> texts.size() == 1)
                .findFirst()
                .map(text -> new Line(
                        fromRoot(text.file()),
                        frame.line(),
                        text.lines().get(frame.line() - 1).strip()));
    }

    /** The leading line or, if that is in a library, the line of its nearest caller that is found. */
    public Optional<Line> nearest(Stack stack) {
        return stack.fromLead().stream().flatMap(frame -> find(frame).stream()).findFirst();
    }

    private List<Text> readAll(String name) {
        if (byName == null) {
            byName = new HashMap<>();
            folders.forEach(this::index);
        }
        List<Text> texts = new ArrayList<>();
        for (Path file : new TreeSet<>(byName.getOrDefault(name, List.of()))) {
            try {
                String text = TextFile.read(file, MAX_MEGABYTES);
                Matcher declared = PACKAGE.matcher(text);
                texts.add(new Text(
                        file,
                        declared.find() ? declared.group(1) : "",
                        text.lines().toList()));
            } catch (BadInput unreadable) {
                // The report stands without it.
            }
        }
        return texts;
    }

    private void index(Path folder) {
        try {
            Path top = folder.toRealPath();
            Files.walkFileTree(top, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                    return !inner.equals(top) && isGenerated(top.relativize(inner))
                            ? FileVisitResult.SKIP_SUBTREE
                            : next();
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    String name = file.getFileName().toString();
                    if (attributes.isRegularFile() && SOURCE.matcher(name).matches()) {
                        byName.computeIfAbsent(name, key -> new ArrayList<>()).add(file);
                    }
                    return next();
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException e) {
                    return next();
                }
            });
        } catch (IOException unreadable) {
            // The report stands without it.
        }
    }

    private FileVisitResult next() {
        return ++entries < MAX_ENTRIES ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
    }

    /** Under {@code src}, these are the names of packages. */
    private static boolean isGenerated(Path folder) {
        String name = folder.getFileName().toString();
        return name.startsWith(".")
                || Set.of("target", "build", "node_modules").contains(name)
                        && !('/' + slashed(folder)).contains("/src/");
    }

    private static String fromRoot(Path file) {
        Path root = Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
                .filter(folder -> Files.exists(folder.resolve(".git")))
                .findFirst()
                .orElse(Path.of("").toAbsolutePath());
        return slashed(root.relativize(file));
    }

    private static String slashed(Path path) {
        return path.toString().replace(File.separatorChar, '/');
    }
}
