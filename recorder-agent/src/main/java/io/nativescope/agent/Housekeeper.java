package io.nativescope.agent;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The agent's one Java thread. */
public final class Housekeeper {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final Mishaps mishaps;
    private final List<Runnable> chores = new CopyOnWriteArrayList<>();

    Housekeeper(Mishaps mishaps) {
        this.mishaps = mishaps;
    }

    public void everySecond(Runnable chore) {
        chores.add(mishaps.guard("housekeeping", chore));
    }

    void start() {
        daemon("nativescope", this::work).start();
    }

    /** Makes a thread outside the application's thread group, where code that counts or joins threads won't find it. */
    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(rootGroup(), work, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }

    /** The live platform threads, found without stopping any. */
    public static List<Thread> allThreads() {
        ThreadGroup root = rootGroup();
        Thread[] threads = new Thread[root.activeCount() + 16];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }

    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    private void work() {
        while (true) {
            LockSupport.parkNanos(SECOND);
            Thread.interrupted();
            for (int i = 0; i < chores.size(); i++) {
                chores.get(i).run();
            }
        }
    }
}
