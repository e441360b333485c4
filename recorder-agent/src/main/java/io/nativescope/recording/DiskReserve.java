package io.nativescope.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.clibrary.NativeLibrary;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;

/**
 * Keeps disk space ahead of JFR, which aborts the JVM when a write fails. Blocks beyond the end of the current chunk are
 * allocated in advance, so there is room to finish it even if another process fills the disk at a stroke.
 */
final class DiskReserve {
    static final long BYTES = 4 << 20;

    private File chunk;
    private long allocatedTo;

    static boolean existsIn(File folder) {
        return folder.getUsableSpace() >= BYTES;
    }

    /** Whether there is so much more that a recording which starts now will not have to pause again at once. */
    static boolean isAmpleIn(File folder) {
        return folder.getUsableSpace() >= 3 * BYTES;
    }

    /** Moves the room along, and returns whether it is safe to go on. Call it every second, and after ending a chunk. */
    boolean extend(File current) throws IOException {
        if (current == null) {
            return true;
        }
        if (!current.equals(chunk)) {
            giveBack();
            chunk = current;
        }
        if (NativeLibrary.isLoaded() && allocatedTo - chunk.length() < BYTES / 2) {
            long length = chunk.length();
            if (!allocate(chunk.getPath().getBytes(UTF_8), length, BYTES)) {
                return false;
            }
            allocatedTo = length + BYTES;
        }
        // A folder that has been deleted has no space either.
        return existsIn(chunk.getParentFile()) || !chunk.exists();
    }

    /** The length of the chunk that was current at the last {@link #extend}. */
    long chunkLength() {
        return chunk == null ? 0 : chunk.length();
    }

    /** Frees what a finished chunk did not use. */
    void giveBack() throws IOException {
        if (allocatedTo > 0 && chunk.exists()) {

            try (RandomAccessFile file = new RandomAccessFile(chunk, "rw")) {
                file.setLength(file.length());
            } catch (FileNotFoundException outOfDescriptors) {
                // The blocks are freed when JFR drops the chunk.
            }
        }
        allocatedTo = 0;
    }

    /** Allocates blocks without changing the file's length. Returns false only for lack of space. */
    private static native boolean allocate(byte[] path, long from, long bytes);
}
