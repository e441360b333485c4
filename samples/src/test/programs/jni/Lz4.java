import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/** lz4-java 1.2.0 names the source array when it releases the destination. */
public class Lz4 {
    public static void main(String[] args) {
        LZ4Compressor compressor = LZ4Factory.nativeInstance().fastCompressor();
        for (int round = 0; round < 29; round++) {
            compressor.compress(new byte[100]);
        }
    }
}
