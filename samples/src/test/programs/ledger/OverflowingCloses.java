import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.zip.Inflater;

/** Overflows its stack in the middle of some closes, which have nothing to do with its leak. */
public class OverflowingCloses {
    private static final List<Inflater> KEPT = new ArrayList<>();

    private static void endEach(Iterator<Inflater> rest) {
        rest.next().end();
        endEach(rest);
    }

    public static void main(String[] args) throws InterruptedException {
        while (KEPT.size() < 7) {
            KEPT.add(new Inflater()); // leak
        }
        List<Inflater> work = new ArrayList<>();
        while (work.size() < 10_000) {
            work.add(new Inflater());
        }
        Thread thread = new Thread(null, () -> endEach(work.iterator()), "deep", 200_000);
        thread.setUncaughtExceptionHandler((failed, error) -> System.out.println(error));
        thread.start();
        thread.join();
        work.forEach(Inflater::end);
    }
}
