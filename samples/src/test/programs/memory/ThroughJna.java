import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;

/** Calls libc through JNA. */
public class ThroughJna {
    public interface C extends Library {
        Pointer strdup(String text);

        void free(Pointer block);
    }

    public static void main(String[] args) {
        C c = Native.load("c", C.class);
        for (int i = 0; i < 300; i++) {
            c.free(c.strdup("freed"));
            new Memory(100).clear();
            c.strdup("lost"); // lost
        }
    }
}
