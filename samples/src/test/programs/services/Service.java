import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.Deflater;

/** Does what its argument names ten times a second, until it is killed. */
public class Service {
    static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1000);
        for (int step = 0; ; step++, Thread.sleep(100)) {
            switch (args[0]) {
                case "pool" -> pool.execute(() -> {});
                case "pools" -> {
                    ExecutorService another = Executors.newFixedThreadPool(1);
                    another.execute(() -> {}); // another pool
                }
                case "late" -> {
                    if (new File("go").exists()) {
                        KEPT.add(new Deflater()); // late
                    }
                }
                case "deadlock" -> {
                    if (step == 0) {
                        deadlockUntilGo();
                    }
                }
                default -> {}
            }
            System.out.println("step " + step + ";");
        }
    }

    static void deadlockUntilGo() throws InterruptedException {
        ReentrantLock one = new ReentrantLock();
        ReentrantLock other = new ReentrantLock();
        Thread first = new Thread(() -> both(one, other));
        first.start();
        new Thread(() -> both(other, one)).start();
        while (!new File("go").exists()) {
            Thread.sleep(50);
        }
        first.interrupt();
    }

    static void both(Lock held, ReentrantLock wanted) {
        held.lock();
        try {
            while (!wanted.isLocked()) {
                Thread.sleep(10);
            }
            wanted.lockInterruptibly();
        } catch (InterruptedException e) {
            held.unlock();
        }
    }
}
