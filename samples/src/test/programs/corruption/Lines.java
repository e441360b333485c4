/** Loses blocks in the library that it is given. */
public class Lines {
    static native void lose();

    public static void main(String[] args) {
        System.load(args[0]);
        for (int i = 0; i < 100; i++) {
            lose();
        }
    }
}
