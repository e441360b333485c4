package io.nativescope.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a file that a person or a shell has saved: in UTF-8, or in the encoding that its byte order mark names. */
public final class TextFile {
    private TextFile() {}

    public static String read(Path file, int maxMegabytes) throws BadInput {
        try {
            if (!Files.isRegularFile(file.toRealPath())) {
                throw new IOException("it is not a regular file");
            }
            if (Files.size(file) > (long) maxMegabytes << 20) {
                throw new IOException("it is larger than the limit of " + maxMegabytes + " MB");
            }
            try (BOMInputStream in = BOMInputStream.builder()
                    .setPath(file)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_32BE,
                            ByteOrderMark.UTF_32LE)
                    .get()) {
                return IOUtils.toString(in, Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
            }
        } catch (IOException e) {
            throw new BadInput(Problem.of(file, e));
        }
    }
}
