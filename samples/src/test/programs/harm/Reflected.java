import com.sun.jna.Native;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.stream.Stream;

/** Looks at classes whose native methods are watched: by reflection, by serialization, and as JNA does to bind them. */
public class Reflected {
    @SuppressWarnings("serial")
    static class Stored implements Serializable {
        public synchronized native long open();

        static native void close(long id);
    }

    static class Libc {
        static {
            Native.register(Libc.class, "c");
        }

        static native long malloc(long size);

        static native void free(long block);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Reflected");
        System.out.println(Stored.class.getMethod("open"));
        Stream.of(Stored.class.getDeclaredMethods())
                .map(Method::toString)
                .sorted()
                .forEach(System.out::println);
        System.out.println(ObjectStreamClass.lookup(Stored.class).getSerialVersionUID());

        Stored.close(1);
        long id = (long) Stored.class.getMethod("open").invoke(new Stored());
        System.out.println(id);
        Stored.close(id);

        Libc.free(Libc.malloc(8));
        if (args.length > 0) {
            Libc.malloc(8); // leak
        }
    }
}
