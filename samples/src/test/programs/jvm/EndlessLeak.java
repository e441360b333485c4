import java.util.ArrayList;
import java.util.List;
import java.util.zip.Inflater;

/** Leaks until it is killed. */
public class EndlessLeak {
    private static final List<Inflater> KEPT = new ArrayList<>();

    public static void main(String[] args) throws InterruptedException {
        while (true) {
            KEPT.add(new Inflater());
            Thread.sleep(10);
        }
    }
}
