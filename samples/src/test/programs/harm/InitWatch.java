import java.util.zip.Deflater;
import java.util.zip.Inflater;
import jdk.jfr.Recording;

/** Has JFR call the agent's periodic hooks on this thread, and ends another with an OutOfMemoryError. */
public class InitWatch {
    public static void main(String[] args) throws InterruptedException {
        Inflater inflater = new Inflater();
        try (Recording own = new Recording()) {
            own.start();
            new Deflater().end();
        }
        inflater.end();
        Thread greedy = new Thread(() -> System.out.println(new long[Integer.MAX_VALUE - 8].length));
        greedy.start();
        greedy.join();
    }
}
