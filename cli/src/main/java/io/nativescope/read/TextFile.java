package io.nativescope.read;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads a file that a person or a shell has saved. */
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
            // Despite its name, this reads any text: UTF-8, or what a byte order mark says.
            try (Reader reader = XmlStreamReader.builder().setPath(file).get()) {
                return IOUtils.toString(reader);
            }
        } catch (IOException e) {
            throw new BadInput(Problem.of(file, e));
        }
    }
}
