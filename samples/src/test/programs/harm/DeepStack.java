import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.Deflater;

/** Makes its first watched calls with almost no stack left, and then uses what the agent also uses. */
public class DeepStack {
    private static int tries = 600;

    static native void touch(String text);

    private static void descend() {
        try {
            descend();
        } catch (StackOverflowError bottom) {
            // Each frame on the way back has a little more room.
        }
        if (tries-- > 0) {
            try {
                touch("text");
                new Deflater().end();
            } catch (StackOverflowError again) {
                // The next frame tries again.
            }
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("DeepStack");
        // The JDK's own first use must not be the one that overflows.
        Class.forName("java.util.zip.Deflater");
        Class.forName("java.util.zip.Deflater$DeflaterZStreamRef");
        descend();
        System.out.println(new Throwable().getStackTrace()[0]);
        System.out.println(DeepStack.class.getDeclaredField("tries").getInt(null) < 0);
        System.out.println(ThreadLocalRandom.current().nextInt(1));
    }
}
