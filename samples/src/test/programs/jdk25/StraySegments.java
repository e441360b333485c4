import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Has the C library write past segments, and into one whose arena has been closed. */
@SuppressWarnings("restricted")
public class StraySegments {
    private static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type, options);
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle memset = function(
                "memset", FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG));
        MethodHandle sprintf = function(
                "sprintf",
                FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.JAVA_DOUBLE),
                Linker.Option.firstVariadicArg(2));
        MemorySegment stale;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment odd = arena.allocate(100); // allocated
            memset.invokeExact(odd, 1, 100L);
            memset.invokeExact(odd, 1, 101L); // past
            MemorySegment aligned = arena.allocate(128, 128);
            memset.invokeExact(aligned, 1, 128L);
            memset.invokeExact(aligned, 1, 129L); // past aligned
            MemorySegment text = arena.allocate(5);
            sprintf.invokeExact(text, arena.allocateFrom("%.2f"), 2.5);
            System.out.println(text.getString(0));
            stale = MemorySegment.ofAddress(text.address());
        } // closed
        memset.invokeExact(stale, 1, 2L); // after close
    }
}
