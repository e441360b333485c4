import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Makes an upcall stub for each use, in each kind of arena. */
@SuppressWarnings("restricted")
public class Stubs {
    static void callBack() {}

    public static void main(String[] args) throws Exception {
        MethodHandle target =
                MethodHandles.lookup().findStatic(Stubs.class, "callBack", MethodType.methodType(void.class));
        FunctionDescriptor shape = FunctionDescriptor.ofVoid();
        Linker linker = Linker.nativeLinker();
        for (int i = 0; i < 307; i++) {
            linker.upcallStub(target, shape, Arena.global()); // global
            linker.upcallStub(target, shape, Arena.ofAuto());
            try (Arena arena = Arena.ofConfined()) {
                linker.upcallStub(target, shape, arena);
            }
        }
    }
}
