import java.io.IOException;
import java.nio.ByteBuffer;
import org.xerial.snappy.Snappy;

/** snappy-java writes all that it unpacks, however short the buffer is, and the JVM would die later and elsewhere. */
public class ShortOutput {
    public static void main(String[] args) throws IOException {
        byte[] packed = Snappy.compress(new byte[6000]);
        ByteBuffer input = ByteBuffer.allocateDirect(packed.length).put(packed).flip();
        try {
            Snappy.uncompress(input, ByteBuffer.allocateDirect(4096)); // unpack
        } catch (IllegalArgumentException afterTheWrite) {
            System.gc();
        }
    }
}
