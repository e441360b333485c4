import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Leaks Inflaters, which take most of their memory when they are first used. */
public class UsedElsewhere {
    private static final List<Inflater> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        byte[] packed = new byte[1000];
        Deflater deflater = new Deflater();
        deflater.setInput(new byte[100_000]);
        deflater.finish();
        deflater.deflate(packed);
        deflater.end();
        for (int i = 0; i < 200; i++) {
            Inflater inflater = new Inflater(); // opened
            KEPT.add(inflater);
            inflater.setInput(packed);
            inflater.inflate(new byte[100]); // used
        }
    }
}
