import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdDictCompress;
import com.github.luben.zstd.ZstdDictDecompress;
import com.github.luben.zstd.ZstdDirectBufferCompressingStream;
import com.github.luben.zstd.ZstdDirectBufferDecompressingStream;
import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Uses zstd-jni correctly, and then as its argument says. */
public class ZstdUse {
    public static void main(String[] args) throws Exception {
        byte[] packed = Zstd.compress(new byte[1000]);
        for (int i = 0; i < 50; i++) {
            Zstd.decompress(packed, 1000);
            new ZstdOutputStream(OutputStream.nullOutputStream()).close();
            new ZstdInputStream(new ByteArrayInputStream(packed)).close();
            new ZstdDirectBufferCompressingStream(ByteBuffer.allocateDirect(200_000), 1).close();
            new ZstdDirectBufferDecompressingStream(ByteBuffer.allocateDirect(8)).close();
            new ZstdCompressCtx().close();
            new ZstdDecompressCtx().close();
            new ZstdDictCompress(new byte[64], 1).close();
            new ZstdDictDecompress(new byte[64]).close();
        }
        for (int i = 0; args[0].equals("leak") && i < 17; i++) {
            new ZstdInputStream(new ByteArrayInputStream(packed)).readAllBytes(); // stream
            new ZstdCompressCtx().compress(new byte[10]); // context
            new ZstdDictDecompress(new byte[64]); // dictionary
        }
        for (int i = 0; args[0].equals("broken") && i < 7; i++) {
            try (OutputStream out = new ZstdOutputStream(new Broken())) { // broken
                out.write(1);
            } catch (IOException expected) {
                // The stream has been closed, as it should be.
            }
        }
        System.gc();
        Thread.sleep(300);
    }

    private static final class Broken extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            throw new IOException("the disk is full");
        }
    }
}
