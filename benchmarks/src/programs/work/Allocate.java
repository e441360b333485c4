/** Does nothing but allocate, a little over 1 KiB at a time. */
public class Allocate {
    private static final Object[] RECENT = new Object[64];

    public static void main(String[] args) throws Exception {
        Loop.measure(() -> {
            for (int i = 0; i < 16; i++) {
                RECENT[i] = new byte[48 + i];
            }
        });
    }
}
