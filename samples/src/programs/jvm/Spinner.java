/** One thread spins while it holds a lock, and another waits for the lock. */
public class Spinner {
    private static final Ticket TICKET = new Ticket();

    private static final class Ticket {
        private volatile long state;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread waiter = new Thread(() -> {
            synchronized (TICKET) { // waits
                TICKET.state = 0;
            }
        });
        synchronized (TICKET) {
            waiter.start();
            for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
                spin();
            }
        }
        waiter.join();
    }

    private static void spin() {
        for (int i = 0; i < 100_000; i++) {
            TICKET.state += i;
        }
    }
}
