import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.aayushatharva.brotli4j.decoder.Decoder;
import com.aayushatharva.brotli4j.encoder.BrotliOutputStream;
import com.aayushatharva.brotli4j.encoder.Encoder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Uses brotli4j correctly and, with an argument, wrongly too. */
public class Brotli {
    public static void main(String[] args) throws IOException {
        Brotli4jLoader.ensureAvailability();
        byte[] packed = Encoder.compress(new byte[1000]);
        for (int i = 0; i < 19; i++) {
            Decoder.decompress(packed);
            try (InputStream in = new BrotliInputStream(new ByteArrayInputStream(packed));
                    OutputStream out = new BrotliOutputStream(new ByteArrayOutputStream())) {
                in.transferTo(out);
            }
            if (args.length > 0) {
                new BrotliInputStream(new ByteArrayInputStream(packed)).readAllBytes(); // stream
            }
        }
    }
}
