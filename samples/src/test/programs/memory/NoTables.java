/** A library without unwind tables, which uses mmap and munmap through pointers too. */
public class NoTables {
    static native long lose(long result);

    static native long loseByAJump();

    static native void loseMapping();

    static native void unmapThroughAPointer();

    public static void main(String[] args) {
        System.loadLibrary("NoTables");
        long sum = 0;
        for (int i = 0; i < 3000; i++) {
            sum += lose(i); // block
        }
        for (int i = 0; i < 60; i++) {
            loseByAJump(); // jump
            loseMapping(); // mapping
        }
        unmapThroughAPointer();
        System.out.println(sum);
    }
}
