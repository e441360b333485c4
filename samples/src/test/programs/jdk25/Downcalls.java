import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/**
 * Loses blocks through a downcall. Then it allocates under a lock that a critical downcall wants, while the collector
 * waits for that downcall: a hook that waited for the JVM would hang there.
 */
@SuppressWarnings("restricted")
public class Downcalls {
    private static final Linker LINKER = Linker.nativeLinker();

    public static void main(String[] args) throws Throwable {
        MethodHandle malloc = LINKER.downcallHandle(
                LINKER.defaultLookup().findOrThrow("malloc"), FunctionDescriptor.of(ADDRESS, JAVA_LONG));
        MethodHandle free =
                LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow("free"), FunctionDescriptor.ofVoid(ADDRESS));
        for (int i = 0; i < 300; i++) {
            free.invokeExact((MemorySegment) malloc.invokeExact(100L));
            malloc.invoke(200L); // lost
        }

        System.loadLibrary("Downcalls");
        MemorySegment function = SymbolLookup.loaderLookup().findOrThrow("replace_under_lock");
        repeat(LINKER.downcallHandle(function, FunctionDescriptor.ofVoid()));
        repeat(LINKER.downcallHandle(function, FunctionDescriptor.ofVoid(), Linker.Option.critical(false)));
        for (int i = 0; i < 60; i++) {
            Thread.sleep(5);
            System.gc();
        }
    }

    private static void repeat(MethodHandle call) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (true) {
                    call.invokeExact();
                }
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
    }
}
