import java.nio.file.Files;
import java.nio.file.Path;

/** Sleeps for two seconds, and prints its resident size in kB. */
public class Idle {
    public static void main(String[] args) throws Exception {
        Thread.sleep(2000);
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmRSS")) {
                System.out.println("result ".concat(line.replaceAll("\\D", "")));
            }
        }
    }
}
