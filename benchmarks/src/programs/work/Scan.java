import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;

/** The least that any reader of a recording must do. */
public class Scan {
    public static void main(String[] args) throws Exception {
        try (RecordingFile file = new RecordingFile(Path.of(args[0]))) {
            while (file.hasMoreEvents()) {
                file.readEvent();
            }
        }
    }
}
