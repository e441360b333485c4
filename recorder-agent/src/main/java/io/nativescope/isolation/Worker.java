package io.nativescope.isolation;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread that does the agent's work in place of the application's threads. Those may have no stack left, lack
 * permissions or hold locks, and a class whose initialiser fails on one of them is unusable for good.
 */
public final class Worker {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final int STEP_MILLIS = 50;

    private static final class Task {
        final Runnable work;
        boolean done;

        Task(Runnable work) {
            this.work = work;
        }
    }

    private final String name;
    private final AgentErrors errors;
    private final List<Runnable> chores = new CopyOnWriteArrayList<>();
    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private volatile Thread thread;
    private volatile boolean stopped;

    public Worker(String name, AgentErrors errors) {
        this.name = name;
        this.errors = errors;
    }

    public void start() {
        thread = AgentThread.start(name, this::work);
    }

    public void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    public void everySecond(Runnable chore) {
        chores.add(errors.guard("housekeeping", chore));
    }

    /** Has the work done once, within a second after a delay. */
    public void after(Duration delay, Runnable work) {
        long due = System.nanoTime() + delay.toNanos();
        chores.add(new Runnable() {
            @Override
            public void run() {
                if (System.nanoTime() - due >= 0) {
                    chores.remove(this);
                    submit(work);
                }
            }
        });
    }

    /** Has the work done soon, and does not wait for it. */
    public void submit(Runnable work) {
        submit(new Task(work));
    }

    /**
     * Has the work done, and returns whether that happened in time. Time in which the whole process was paused does not
     * count. The caller keeps its interrupt status, and any permit that it has from {@code unpark}.
     */
    public boolean runAndWait(Runnable work, long millis) {
        if (Thread.currentThread() == thread) {
            work.run();
            return true;
        }
        Task task = new Task(work);
        submit(task);
        boolean interrupted = false;
        try {
            synchronized (task) {
                for (long waited = 0; !task.done && waited < millis; waited += STEP_MILLIS) {
                    try {
                        task.wait(STEP_MILLIS);
                    } catch (InterruptedException e) {
                        interrupted = true;
                    }
                }
                return task.done;
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void submit(Task task) {
        tasks.add(task);
        LockSupport.unpark(thread);
    }

    private void work() {
        long due = System.nanoTime() + SECOND;
        while (!stopped) {
            Task task = tasks.poll();
            if (task != null) {
                run(task);
            } else if (chores.isEmpty()) {
                LockSupport.park();
            } else {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            Thread.interrupted();
            if (System.nanoTime() - due >= 0) {
                for (int i = 0; i < chores.size(); i++) {
                    chores.get(i).run();
                }
                due = System.nanoTime() + SECOND;
            }
        }
    }

    private void run(Task task) {
        try {
            task.work.run();
        } catch (Throwable error) {
            errors.report("housekeeping", error);
        }
        synchronized (task) {
            task.done = true;
            task.notifyAll();
        }
    }
}
