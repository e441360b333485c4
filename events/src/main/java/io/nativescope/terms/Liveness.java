package io.nativescope.terms;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;

/**
 * Whether the JVM that wrote a {@link ReadMe} still runs. It holds a lock on that file, which the system lets go of however the
 * JVM ends. That works between containers that share a volume, where process ids say nothing.
 */
public enum Liveness {
    RUNNING,
    DEAD,
    /** The file is gone, is a copy, or could not be locked. */
    UNKNOWN;

    private static final String LOCKED = "Locked while the JVM runs: ";
    private static final int LONGEST_NOTE = 1 << 16;

    /** A process loses its lock when it closes any descriptor of the file, so it must not open its own notes again. */
    private static final Map<Path, FileChannel> HELD = new HashMap<>();

    /** Writes a note and keeps it locked. */
    public static synchronized void write(Path note, String text) throws IOException {
        FileChannel earlier = HELD.remove(note);
        if (earlier != null) {
            earlier.close();
        }
        FileChannel file = FileChannel.open(
                note, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
        HELD.put(note, file);
        boolean isLocked = identity(note) != null && tryToLock(file);
        file.write(UTF_8.encode(text + (isLocked ? LOCKED + identity(note) + '\n' : "")));
        if (!isLocked) {
            // On Windows, an open file would keep its folder from being removed.
            HELD.remove(note).close();
        }
    }

    /** Lets go of a note while the JVM runs on. Without its last line break, the note no longer claims a lock. */
    public static synchronized void release(Path note) throws IOException {
        try (FileChannel file = HELD.remove(note)) {
            if (file != null) {
                file.truncate(file.size() - 1);
            }
        }
    }

    private static boolean tryToLock(FileChannel file) {
        try {
            // A reader holds it only for a moment.
            return file.lock() != null;
        } catch (IOException fileSystemHasNoLocks) {
            return false;
        }
    }

    public static synchronized Liveness of(Path note) {
        if (HELD.containsKey(note)) {
            return RUNNING;
        }
        if (!Files.isRegularFile(note)) {
            return UNKNOWN;
        }
        try (FileChannel file = FileChannel.open(note)) {
            ByteBuffer text = ByteBuffer.allocate((int) Math.min(file.size(), LONGEST_NOTE));
            file.read(text);
            if (!UTF_8.decode(text.flip()).toString().contains(LOCKED + identity(note) + '\n')) {
                return UNKNOWN;
            }
            // A JVM that ends well removes the file before it lets go.
            return file.tryLock(0, Long.MAX_VALUE, true) == null ? RUNNING : Files.exists(note) ? DEAD : UNKNOWN;
        } catch (IOException e) {
            return UNKNOWN;
        }
    }

    /** Tells a file from its copies. Null on Windows. */
    private static Object identity(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }
}
