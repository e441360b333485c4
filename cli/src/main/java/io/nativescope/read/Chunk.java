package io.nativescope.read;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * One chunk of a {@code .jfr} file, as its header described it when it was read.
 *
 * @param name what to call the file in messages
 */
record Chunk(Path file, String name, long offset, ByteBuffer header) {
    static final int HEADER_BYTES = 68;
    static final int MAGIC = 0x464C5200;

    private static final int STATE = 64;
    private static final byte FINISHED = 0;
    private static final byte BEING_UPDATED = -1;

    /** The same in every copy of a chunk, finished or not. */
    record Id(long startNanos, long startTicks) {}

    Id id() {
        return new Id(startNanos(), header.getLong(48));
    }

    long size() {
        return header.getLong(8);
    }

    long startNanos() {
        return header.getLong(32);
    }

    long endNanos() {
        return startNanos() + header.getLong(40);
    }

    boolean isFinished() {
        return header.get(STATE) == FINISHED;
    }

    boolean isBeingUpdated() {
        return header.get(STATE) == BEING_UPDATED;
    }

    /** Whether the header points inside the chunk. The JDK's parser waits for ever on one that points nowhere. */
    boolean isSound() {
        return LongStream.of(header.getLong(16), header.getLong(24)).allMatch(at -> at >= HEADER_BYTES && at < size());
    }

    /** Whether this chunk comes straight after the other, in the file and in one JVM's time. */
    boolean follows(Chunk other) {
        return file.equals(other.file) && offset == other.offset + other.size() && startNanos() == other.endNanos();
    }

    /** What can be read of a chunk that is cut off. Each flush ends in a copy of the header as it then was. */
    Optional<Chunk> lastFlush(FileChannel channel) throws IOException {
        ByteBuffer rest = channel.map(
                FileChannel.MapMode.READ_ONLY, offset, Math.min(channel.size() - offset, Integer.MAX_VALUE));
        for (int at = rest.limit() - HEADER_BYTES; at > 0; at--) {
            if (rest.getInt(at) == MAGIC) {
                Chunk earlier = new Chunk(
                        file, name, offset, ByteBuffer.allocate(HEADER_BYTES).put(0, rest, at, HEADER_BYTES));
                if (earlier.id().equals(id()) && earlier.size() <= rest.limit() && earlier.isSound()) {
                    return Optional.of(earlier);
                }
            }
        }
        return Optional.empty();
    }

    /** Searches for the header of another chunk after this one. A flush's copy of this one's header is no other. */
    OptionalLong startOfNext(FileChannel channel) throws IOException {
        long end = offset + size();
        ByteBuffer rest =
                channel.map(FileChannel.MapMode.READ_ONLY, end, Math.min(channel.size() - end, Integer.MAX_VALUE));
        for (int at = 0; at + HEADER_BYTES <= rest.limit(); at++) {
            if (rest.getInt(at) == MAGIC) {
                Chunk other = new Chunk(file, name, end + at, rest.slice(at, HEADER_BYTES));
                // A copy of a header counts the bytes up to its own end.
                if (!other.id().equals(id()) || other.size() != size() + at + HEADER_BYTES) {
                    return OptionalLong.of(end + at);
                }
            }
        }
        return OptionalLong.empty();
    }

    /** Appends the chunk, marked as finished. All that the header's size covers was flushed whole. */
    void copyTo(FileChannel out) throws IOException {
        out.write(ByteBuffer.wrap(header.array().clone()).put(STATE, FINISHED));
        try (FileChannel in = FileChannel.open(file)) {
            for (long done = HEADER_BYTES; done < size(); ) {
                long copied = in.transferTo(offset + done, size() - done, out);
                if (copied <= 0) {
                    throw new EOFException("it shrank while it was being read");
                }
                done += copied;
            }
        }
    }
}
