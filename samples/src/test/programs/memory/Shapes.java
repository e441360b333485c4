/** C++ that uses each form of new and delete correctly, and loses one object. */
public class Shapes {
    static native void lose(int depth);

    static native void tidy();

    public static void main(String[] args) {
        System.loadLibrary("Shapes");
        for (int i = 0; i < 500; i++) {
            tidy();
            lose(i); // lost
        }
    }
}
