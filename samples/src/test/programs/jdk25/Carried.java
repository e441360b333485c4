/**
 * A virtual thread that left its carrier in a hook could hold one of the agent's locks while pinned threads take every
 * carrier. The probe has the hook call {@link #isShared}, which tries to leave. Run it with a single carrier.
 */
public class Carried {
    private static volatile boolean anotherRan;
    private static boolean leftInAHook;

    static Carried open() {
        return new Carried();
    }

    void close() {}

    public boolean isShared() throws InterruptedException {
        Thread.startVirtualThread(() -> anotherRan = true);
        Thread.sleep(200);
        leftInAHook = anotherRan;
        return false;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.startVirtualThread(() -> {
                    open().close();
                    // With one carrier, this would never end if the hook had left the thread pinned.
                    try {
                        Thread.startVirtualThread(() -> System.out.println("left in a hook: " + leftInAHook))
                                .join();
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                })
                .join();
    }
}
