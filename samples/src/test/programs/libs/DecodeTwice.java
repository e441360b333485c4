import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/** Two lines lead to the one in HdrHistogram 2.1.8 that leaves an Inflater open. */
public class DecodeTwice {
    private static final ByteBuffer BUFFER = ByteBuffer.allocate(1000);

    public static void main(String[] args) throws Exception {
        new Histogram(3).encodeIntoCompressedByteBuffer(BUFFER);
        for (int i = 0; i < 41; i++) {
            load();
            reload();
        }
    }

    static void load() throws DataFormatException {
        Histogram.decodeFromCompressedByteBuffer(BUFFER.clear(), 0); // load
    }

    static void reload() throws DataFormatException {
        Histogram.decodeFromCompressedByteBuffer(BUFFER.clear(), 0); // reload
    }
}
