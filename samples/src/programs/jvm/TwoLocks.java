import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Two threads take a monitor and a lock in opposite orders. With an argument, one of them gives up in time. */
public class TwoLocks {
    private static final Object ACCOUNTS = new Object();
    private static final Lock AUDIT = new ReentrantLock();
    private static final Phaser BOTH_HOLD_ONE = new Phaser(2);

    public static void main(String[] args) throws InterruptedException {
        new Thread(TwoLocks::audit, "auditor").start();
        synchronized (ACCOUNTS) {
            BOTH_HOLD_ONE.arriveAndAwaitAdvance();
            new Thread(TwoLocks::look, "bystander").start();
            System.out.println("holding");
            if (args.length == 0) {
                AUDIT.lock(); // transfer
            } else if (!AUDIT.tryLock(4, TimeUnit.SECONDS)) {
                System.out.println("gave up");
            }
        }
    }

    private static void audit() {
        AUDIT.lock();
        BOTH_HOLD_ONE.arriveAndAwaitAdvance();
        look();
        AUDIT.unlock();
    }

    private static void look() {
        synchronized (ACCOUNTS) { // audit
            System.out.println("looked");
        }
    }
}
