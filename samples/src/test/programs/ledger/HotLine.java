import java.io.File;

/** One line opens some hundred thousand ids a second. Once there is a file named "leak", it loses one in a thousand. */
public class HotLine {
    private static long last;

    static long open() {
        return ++last;
    }

    static void read(long id) {}

    static void close(long id) {}

    public static void main(String[] args) throws InterruptedException {
        while (true) {
            boolean leaks = new File("leak").exists();
            for (int i = 0; i < 1000; i++) {
                long id = open(); // hot
                read(id);
                if (i > 0 || !leaks) {
                    close(id);
                }
            }
            Thread.sleep(5);
        }
    }
}
