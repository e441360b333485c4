package io.nativescope.files;

import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.nio.file.Files;
import java.nio.file.Path;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the source file of a frame. A name from a recording is only ever looked up among the files that were found. */
public final class Sources {
    private static final int MAX_MEGABYTES = 4;
    private static final Pattern SOURCE = Pattern.compile(".*\\.(java|kt|scala|groovy|c|cc|cpp|cxx|h|hh|hpp|rs)");
    private static final Pattern PACKAGE = Pattern.compile("(?m)^[ \\t]*package[ \\t]+([\\w.]+)");

    /** A line of a file whose path starts at the repository's root, and has forward slashes. */
    public record Line(String path, int number, String text) {}

    private record Text(Path file, String packageName, List<String> lines) {}

    private final List<Path> folders;
    private final Map<String, List<Text>> read = new HashMap<>();
    private Map<String, List<Path>> byName;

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

    /** Of several namesakes it takes the one whose path ends most like that from which the library was built. */
    public Optional<Line> find(NativeFrame frame) {
        if (frame.file() == null) {
            return Optional.empty();
        }
        List<String> parts = List.of(frame.file().split("/"));
        List<Text> texts = read.computeIfAbsent(parts.get(parts.size() - 1), this::readAll);
        for (int first = parts.size() - 2; first >= 0 && texts.size() > 1; first--) {
            String end = '/' + String.join("/", parts.subList(first, parts.size()));
            texts = texts.stream()
                    .filter(text -> Folders.slashed(text.file()).endsWith(end))
                    .toList();
        }
        return texts.size() != 1 || frame.line() > texts.get(0).lines().size()
                ? Optional.empty()
                : Optional.of(new Line(
                        fromRoot(texts.get(0).file()),
                        frame.line(),
                        texts.get(0).lines().get(frame.line() - 1).strip()));
    }

    /** The innermost so many frames, each as {@code in FRAME}. The first whose source is found is followed by that line. */
    public List<String> show(List<NativeFrame> stack, int most) {
        List<String> lines = new ArrayList<>();
        for (NativeFrame frame : stack.subList(0, Math.min(most, stack.size()))) {
            boolean isWanted = lines.stream().allMatch(line -> line.startsWith("in "));
            lines.add("in " + frame);
            find(frame)
                    .filter(line -> isWanted)
                    .ifPresent(line -> lines.add("   " + line.number() + " | " + line.text()));
        }
        if (stack.size() > most) {
            lines.add("... " + (stack.size() - most) + " more");
        }
        return lines;
    }

    /** The leading line or, if that is in a library, the line of its nearest caller that is found. */
    public Optional<Line> nearest(Stack stack) {
        return stack.fromLead().stream().flatMap(frame -> find(frame).stream()).findFirst();
    }

    private List<Text> readAll(String name) {
        if (byName == null) {
            byName = Folders.search(folders, SOURCE, Set.of("target", "build", "node_modules")).stream()
                    .collect(Collectors.groupingBy(file -> file.getFileName().toString()));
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

    private static String fromRoot(Path file) {
        Path root = Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
                .filter(folder -> Files.exists(folder.resolve(".git")))
                .findFirst()
                .orElse(Path.of("").toAbsolutePath());
        return Folders.slashed(root.relativize(file));
    }
}
