package example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.zip.Deflater;
import org.junit.jupiter.api.RepeatedTest;

class LeakingTest {
    @RepeatedTest(37)
    void compresses() {
        Deflater deflater = new Deflater();
        deflater.finish();
        assertTrue(deflater.deflate(new byte[16]) > 0);
    }
}
