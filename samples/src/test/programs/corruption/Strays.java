import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;

/** Writes where it must not, or does the correct things that look like it. */
public class Strays {
    static native long allocate(int size);

    static native void free(long block);

    static native void write(long block, int offset, int count);

    static native void poke(long address);

    static native void writeTo(ByteBuffer buffer, int offset);

    static native void keep(long block);

    static native void writeToKept(int offset);

    static native void awaitThreadsWrite();

    static native void share(long block, boolean writes);

    static native void letGo();

    static native void forgetTerminator();

    static native void pastOthers();

    static native void writeAfterRealloc();

    static native void writeAfterRelease(int[] array);

    static native void freeNewArray(boolean withDestructors);

    static native long map(int size);

    static native void unmap(long address, int size);

    static native boolean useCorrectly(int seed);

    static native int room(long block);

    static native double sum(
            int a,
            long b,
            int c,
            long d,
            int e,
            long f,
            int g,
            double h,
            float i,
            double j,
            double k,
            double l,
            double m,
            double n,
            double o,
            double p);

    private static Object unsafe(String method, Class<?>[] types, Object... arguments)
            throws ReflectiveOperationException {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return field.getType().getMethod(method, types).invoke(field.get(null), arguments); // through Unsafe
    }

    private static void beside() {
        long block = allocate(100); // allocated
        write(block, 0, 100);
        write(block, 90, 13); // past
        write(block, 0, 100);
        free(block);
        block = allocate(48);
        write(block, -4, 4); // before
        free(block);
        keep(allocate(20));
        writeToKept(20); // kept
        writeToKept(19);
        write(allocate(0), 0, 1); // empty
        forgetTerminator(); // terminator
        pastOthers(); // others
        ByteBuffer buffer = ByteBuffer.allocateDirect(1001); // buffer
        writeTo(buffer, 1000);
        writeTo(buffer, 1001); // past buffer
    }

    private static void afterwards() throws ReflectiveOperationException {
        long block = allocate(100); // allocated first
        free(block); // freed
        write(block, 41, 1); // after free
        writeAfterRealloc(); // after realloc
        writeAfterRelease(new int[10]); // after release
        freeNewArray(false); // ints
        freeNewArray(true); // strings
        Class<?>[] oneLong = {long.class};
        block = (long) unsafe("allocateMemory", oneLong, 50L);
        unsafe("freeMemory", oneLong, block);
        write(block, 0, 8); // after Unsafe
    }

    private static void fromJava() throws ReflectiveOperationException {
        long block = allocate(30); // made for Java
        unsafe("putLong", new Class<?>[] {long.class, long.class}, block + 24, -1L);
        write(block, 0, 30);
        free(block);
    }

    private static void byOthers() throws InterruptedException {
        keep(allocate(20)); // for a thread
        awaitThreadsWrite();
        long block = allocate(20); // shared
        Thread writer = new Thread(() -> share(block, true));
        writer.start();
        share(block, false);
        letGo();
        writer.join();
    }

    /** The budget for inspecting every block is long spent when the fault comes. */
    private static void late() {
        for (int i = 0; i < 300_000; i++) {
            long block = allocate(64);
            write(block, 0, i == 299_000 ? 65 : 64); // late
            free(block);
        }
    }

    private static void correct() throws ReflectiveOperationException {
        System.out.println(IntStream.range(0, 8).parallel().allMatch(Strays::useCorrectly));
        System.out.println(sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
        long block = allocate(100);
        write(block, 0, room(block));
        System.out.println(room(block) < 128);
        free(block);
        block = (long) unsafe("allocateMemory", new Class<?>[] {long.class}, 13L);
        for (long size : new long[] {13, 101, 9001, 9100, 21}) {
            block = (long) unsafe("reallocateMemory", new Class<?>[] {long.class, long.class}, block, size);
            write(block, 0, (int) size);
        }
        unsafe("freeMemory", new Class<?>[] {long.class}, block);
        for (int size = 1; size < 3000; size += 7) {
            writeTo(ByteBuffer.allocateDirect(size), size - 1);
        }
        System.gc();
    }

    private static void crash(String how) throws IOException, ReflectiveOperationException {
        // It is too large for any gap, and the pages at its start stay unused for a while.
        int size = 96 << 20;
        if (how.equals("mapping")) {
            long address = map(size);
            unmap(address, size); // unmapped
            poke(address + 5000); // on mapping
        } else if (how.equals("block")) {
            long block = allocate(size);
            free(block); // large free
            poke(block + 5000); // on block
        } else if (how.equals("file")) {
            try (FileChannel file = FileChannel.open(
                    Files.createFile(Path.of("mapped")), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, size);
                unsafe("invokeCleaner", new Class<?>[] {ByteBuffer.class}, buffer);
                writeTo(buffer, 5000); // on file
            }
        }
        free(allocate(size));
        poke(8); // elsewhere
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException, InterruptedException {
        System.loadLibrary("Strays");
        switch (args[0]) {
            case "beside" -> beside();
            case "afterwards" -> afterwards();
            case "from Java" -> fromJava();
            case "by others" -> byOthers();
            case "late" -> late();
            case "correct" -> correct();
            default -> crash(args[0]);
        }
    }
}
