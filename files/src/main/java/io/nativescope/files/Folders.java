package io.nativescope.files;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds files by their names, below a project's folders. */
final class Folders {
    private static final int MAX_ENTRIES = 200_000;

    private final List<Path> found = new ArrayList<>();
    private final Pattern names;
    private final Set<String> skipped;
    private int entries;

    private Folders(Pattern names, Set<String> skipped) {
        this.names = names;
        this.skipped = skipped;
    }

    /** Hidden folders are left out, and so are the {@code skipped} ones unless they are packages under {@code src}. */
    static List<Path> search(List<Path> folders, Pattern names, Set<String> skipped) {
        Folders search = new Folders(names, skipped);
        folders.forEach(search::walk);
        return search.found;
    }

    private void walk(Path folder) {
        try {
            Path top = folder.toRealPath();
            Files.walkFileTree(top, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                    return !inner.equals(top) && isSkipped(top.relativize(inner))
                            ? FileVisitResult.SKIP_SUBTREE
                            : next();
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (attributes.isRegularFile()
                            && names.matcher(file.getFileName().toString()).matches()) {
                        found.add(file);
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

    private boolean isSkipped(Path folder) {
        String name = folder.getFileName().toString();
        return name.startsWith(".") || skipped.contains(name) && !('/' + slashed(folder)).contains("/src/");
    }

    static String slashed(Path path) {
        return path.toString().replace(File.separatorChar, '/');
    }
}
