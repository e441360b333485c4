import java.util.Arrays;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Makes an Inflater, inflates 1 KiB of text and ends it. */
public class Inflate {
    public static void main(String[] args) throws Exception {
        byte[] plain = new byte[1024];
        Random random = new Random(1);
        for (int i = 0; i < plain.length; i++) {
            plain[i] = (byte) ('a' + random.nextInt(16));
        }
        Deflater deflater = new Deflater();
        deflater.setInput(plain);
        deflater.finish();
        byte[] buffer = new byte[2048];
        int length = deflater.deflate(buffer);
        byte[] packed = Arrays.copyOf(buffer, length);
        deflater.end();

        Loop.measure(() -> {
            Inflater inflater = new Inflater();
            inflater.setInput(packed);
            if (inflater.inflate(buffer) != plain.length) {
                throw new AssertionError();
            }
            inflater.end();
        });
    }
}
