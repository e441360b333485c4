import java.nio.ByteBuffer;
import org.HdrHistogram.Histogram;

/** Correct Java. HdrHistogram 2.1.8 does not end the Inflater with which it decodes. */
public class Decode {
    public static void main(String[] args) throws Exception {
        ByteBuffer buffer = ByteBuffer.allocate(1000);
        new Histogram(3).encodeIntoCompressedByteBuffer(buffer);
        for (int i = 0; i < 333; i++) {
            Histogram.decodeFromCompressedByteBuffer(buffer.clear(), 0);
        }
    }
}
