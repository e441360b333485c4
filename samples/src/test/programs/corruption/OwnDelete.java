/** Its library has a private {@code delete}, which frees the strings that the shared C++ runtime allocates. */
public class OwnDelete {
    static native int doubled();

    public static void main(String[] args) {
        System.loadLibrary("OwnDelete");
        System.out.println(doubled());
    }
}
