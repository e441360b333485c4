/** A small JNI binding, and a program that forgets its copies unless it is given an argument. */
public class Tiles {
    static native long create(int bytes);

    static native long copy(long tile);

    static native void free(long tile);

    public static void main(String[] args) {
        System.loadLibrary("Tiles");
        for (int i = 0; i < 100; i++) {
            long tile = create(4096);
            long scaled = copy(tile); // leak
            free(tile);
            if (args.length > 0) {
                free(scaled);
            }
        }
    }
}
