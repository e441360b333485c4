package io.nativescope.read;

import io.nativescope.files.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Unpacks gzipped and zipped recordings into temporary files, since the JDK's parser must be able to seek. */
final class Archives implements Closeable {
    private static final int MAX_GIGABYTES = 16;
    private static final short GZIP = 0x1F8B;
    private static final short ZIP = 0x504B;

    /** Takes an unpacked file, and what to call it. */
    interface Reader {
        void add(Path file, String name);
    }

    private final List<Path> unpacked = new ArrayList<>();
    private final List<Problem> problems;
    private long room = (long) MAX_GIGABYTES << 30;

    Archives(List<Problem> problems) {
        this.problems = problems;
    }

    /** Returns false if the file is no archive. */
    boolean unpack(Path file, FileChannel channel, Reader reader) throws IOException {
        ByteBuffer magic = ByteBuffer.allocate(Short.BYTES);
        channel.read(magic, 0);
        if (magic.getShort(0) == GZIP) {
            try (InputStream packed = Files.newInputStream(file);
                    InputStream in = new GZIPInputStream(packed, 1 << 16)) {
                copy(in, file.toString(), reader);
            }
        } else if (magic.getShort(0) == ZIP) {
            unzip(file, reader);
        }
        return magic.getShort(0) == GZIP || magic.getShort(0) == ZIP;
    }

    private void unzip(Path file, Reader reader) throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
            // A dead JVM's folder has an empty .jfr beside its chunks, and macOS adds a shadow of every file.
            List<? extends ZipEntry> entries = zip.stream()
                    .filter(entry -> entry.getSize() != 0 && !entry.getName().startsWith("__MACOSX/"))
                    .filter(entry -> zip.size() == 1 || Recordings.isNamedAsOne(entry.getName()))
                    .toList();
            if (entries.isEmpty()) {
                throw new IOException("there is no .jfr file in this archive");
            }
            for (ZipEntry entry : entries) {
                String name = file + "!/" + entry.getName();
                try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    boolean whole = copy(
                            name.toLowerCase(Locale.ROOT).endsWith(".gz") ? new GZIPInputStream(in, 1 << 16) : in,
                            name,
                            reader);
                    if (whole && in.getChecksum().getValue() != entry.getCrc()) {
                        throw new IOException("it is damaged: its checksum is wrong");
                    }
                } catch (IOException e) {
                    problems.add(Problem.of(name, e));
                }
            }
        }
    }

    /** Returns whether all of the stream could be read. */
    private boolean copy(InputStream in, String name, Reader reader) throws IOException {
        boolean whole = true;
        Path copy = Files.createTempFile("nativescope", ".jfr");
        unpacked.add(copy);
        copy.toFile().deleteOnExit();
        try (OutputStream out = Files.newOutputStream(copy)) {
            byte[] buffer = Arrays.copyOf(in.readNBytes(Integer.BYTES), 1 << 16);
            if (ByteBuffer.wrap(buffer).getInt() != Chunk.MAGIC) {
                throw new IOException("what it holds is not a flight recording");
            }
            for (int count = Integer.BYTES; count >= 0; count = in.read(buffer)) {
                room -= count;
                if (room < 0) {
                    throw new IOException("archives may unpack to at most " + MAX_GIGABYTES + " GB");
                }
                out.write(buffer, 0, count);
            }
        } catch (IOException e) {
            problems.add(Problem.of(name, e));
            whole = false;
        }
        if (Files.size(copy) > 0) {
            reader.add(copy, name);
        }
        return whole;
    }

    @Override
    public void close() {
        unpacked.forEach(file -> file.toFile().delete());
    }
}
