import java.io.File;
import java.io.FileInputStream;

/** Opens and closes a file with nothing between, which is the worst case for the hooks on descriptors. */
public class OpenFile {
    public static void main(String[] args) throws Exception {
        File file = File.createTempFile("empty", "", new File("."));
        Loop.measure(() -> new FileInputStream(file).close());
    }
}
