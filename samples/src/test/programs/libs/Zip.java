import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipFile;

/** Uses java.util.zip correctly and, with an argument, wrongly too. */
public class Zip {
    private static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        new GZIPOutputStream(packed).close();
        IntStream.range(0, 20_000).parallel().forEach(i -> {
            Inflater inflater = new Inflater();
            inflater.end();
            inflater.end();
        });
        new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).close();
        useTheJdksCaches();
        if (args.length > 0) {
            for (int i = 0; i < 211; i++) {
                new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes(); // dropped
            }
            for (int i = 0; i < 13; i++) {
                KEPT.add(new Deflater()); // kept
                new InflaterInputStream(InputStream.nullInputStream(), new Inflater()).close(); // given
            }
        }
        System.gc();
        Thread.sleep(300);
    }

    private static void useTheJdksCaches() throws IOException {
        FileSystem archive = FileSystems.newFileSystem(Path.of("a.zip"), Map.of("create", "true"));
        Files.write(archive.getPath("entry"), new byte[1000]);
        archive.close();
        KEPT.add(Files.readAllBytes(FileSystems.newFileSystem(Path.of("a.zip")).getPath("entry")));
        ZipFile open = new ZipFile("a.zip");
        open.getInputStream(open.getEntry("entry")).close();
        KEPT.add(open);
    }
}
