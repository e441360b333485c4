package io.nativescope.launch;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Finds relative paths. In a locale that cannot spell the current folder's name, as with {@code LC_ALL=C}, the JDK would
 * look for them under a garbled name.
 */
public final class WorkingFolder {
    public static final Path BY_LINK = Path.of("/proc/self/cwd");

    private static final boolean IS_GARBLED =
            System.getProperty("user.dir").indexOf('\uFFFD') >= 0 && Files.isDirectory(BY_LINK);

    private WorkingFolder() {}

    public static Path resolve(String path) {
        return IS_GARBLED ? BY_LINK.resolve(path) : Path.of(path);
    }
}
