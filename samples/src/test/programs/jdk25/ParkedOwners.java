import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Parked virtual threads have the only pointers to their blocks, in local variables. */
public class ParkedOwners {
    @SuppressWarnings("restricted")
    static final MethodHandle MALLOC = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("malloc"),
                    FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG));

    static long allocate() {
        try {
            return (long) MALLOC.invokeExact(700L);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            workers.add(Thread.startVirtualThread(() -> {
                long context = allocate();
                LockSupport.park();
                System.out.println(context);
            }));
        }
        while (workers.stream().anyMatch(worker -> worker.getState() != Thread.State.WAITING)) {
            Thread.sleep(10);
        }
    }
}
