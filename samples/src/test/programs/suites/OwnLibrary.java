import io.nativescope.junit.MisusesOnPurpose;
import io.nativescope.junit.NoNativeLeaks;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The tests of a JNI author's own library. */
public class OwnLibrary {
    static native long allocate();

    static native void release(long block);

    static native void fill(long block, int count);

    static native void lose(boolean really);

    static native void loseThePart();

    static native void cache();

    static native void match();

    static native void deleteTwice();

    @NoNativeLeaks
    static class Cases {
        static long shared;

        @BeforeAll
        static void load() {
            System.loadLibrary("OwnLibrary");
            shared = allocate();
        }

        @AfterAll
        static void end() {
            release(shared);
        }

        @Test
        void tidy() {
            long block = allocate();
            fill(block, 40);
            fill(shared, 40);
            release(block);
        }

        @Test
        void fillsCaches() {
            cache();
            match();
        }

        @Test
        void losesOnlyAtFirst() {
            for (int i = 0; i < 5; i++) {
                lose(i == 0);
            }
        }

        @Test
        void losesInItsOneCall() {
            lose(true);
        }

        @Test
        void losesOnAWorker() {
            CompletableFuture.runAsync(() -> loseThePart()).join();
        }

        @Test
        void dropsWhatItIsGiven() {
            for (int i = 0; i < 3; i++) {
                allocate();
            }
        }

        @Test
        void overruns() {
            fill(shared, 41);
        }

        @Test
        void breaksARule() {
            deleteTwice();
        }

        @Test
        @MisusesOnPurpose
        void overrunsOnPurpose() {
            long block = allocate();
            fill(block, 41);
            release(block);
        }
    }

    public static void main(String[] args) {
        Launch.run(Map.of(), "OwnLibrary$Cases");
    }
}
