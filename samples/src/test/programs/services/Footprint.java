import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Keeps 100 MB in its heap and 40 MB of shared memory, and loses 2,000 MB that it never touches. Prints the kernel's PSS. */
public class Footprint {
    static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile(Path.of("/dev/shm"), "footprint", "");
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer shared = channel.map(FileChannel.MapMode.READ_WRITE, 0, 40 << 20);
            KEPT.add(shared.put(new byte[20 << 20]).put(new byte[20 << 20]));
        }
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Method allocate = field.getType().getMethod("allocateMemory", long.class);
        for (int i = 0; i < 50; i++) {
            KEPT.add(new byte[2_000_000]);
            allocate.invoke(field.get(null), 40L << 20); // untouched
        }
        for (int i = 0; i < 3; i++) {
            System.gc();
            KEPT.stream()
                    .filter(byte[].class::isInstance)
                    .forEach(array -> java.util.Arrays.fill((byte[]) array, (byte) 1));
        }
        Files.readAllLines(Path.of("/proc/self/smaps_rollup")).stream()
                .filter(line -> line.startsWith("Pss_Shmem:"))
                .forEach(line -> System.out.println(line.replaceAll("\\D", "")));
    }
}
