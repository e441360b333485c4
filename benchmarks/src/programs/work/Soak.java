import io.nativescope.api.HandleKind;
import java.lang.management.ManagementFactory;

/** Opens ten million handles in ten minutes, and prints the heap in use at the start, and after 1, 5 and 10 minutes. */
public class Soak {
    private static final HandleKind KIND = HandleKind.of(Soak.class, "soak.handle", "handle");
    private static final int STEPS = 6000;
    private static final int HANDLES_A_STEP = 1667;

    public static void main(String[] args) throws InterruptedException {
        StringBuilder result = new StringBuilder("result " + heap());
        long start = System.nanoTime();
        long id = 0;
        for (int step = 1; step <= STEPS; step++) {
            for (int i = 0; i < HANDLES_A_STEP; i++) {
                KIND.opened(++id, "handle " + id, 100);
                if (args[0].equals("balanced")) {
                    KIND.closed(id - 1000);
                }
            }
            Thread.sleep(Math.max(0, 100 * step - (System.nanoTime() - start) / 1_000_000));
            if (step == STEPS / 10 || step % (STEPS / 2) == 0) {
                result.append(' ').append(heap());
            }
        }
        System.out.println(result);
    }

    private static long heap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
