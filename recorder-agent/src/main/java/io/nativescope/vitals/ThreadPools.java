package io.nativescope.vitals;

import io.nativescope.bridge.Hook;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/** Counts the threads of pools that have a maximum. Such a pool may take long to fill, and is no leak. */
public final class ThreadPools extends Plan implements Hook {
    /** A program that leaks whole pools has more of them than this. */
    private static final int COUNTED_POOLS = 4;
    /** A higher maximum stands for none. */
    private static final int HIGHEST_MAXIMUM = 5000;

    private record Started(Thread thread, Object pool) {}

    private record Member(WeakReference<Thread> thread, int pool) {}

    private final JdkInternals internals;
    private final Queue<Started> started = new ConcurrentLinkedQueue<>();
    private final List<Member> members = new ArrayList<>();

    public ThreadPools(JdkInternals internals) {
        super(
                "thread pools",
                List.of(ThreadPoolExecutor.class.getName(), "org.apache.tomcat.util.threads.ThreadPoolExecutor"));
        this.internals = internals;
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        return method.name().equals("runWorker")
                ? List.of(Advice.called(Advice.Moment.ENTRY, this, Operand.NOTHING, Operand.THIS))
                : List.of();
    }

    /** Once on each new thread of a pool. */
    @Override
    public void called(long number, Object pool, Object detail) {
        started.add(new Started(Thread.currentThread(), pool));
    }

    /** Call once a second. It lets go of the pools, and of threads that have ended. */
    public synchronized void review() {
        for (Started each = started.poll(); each != null; each = started.poll()) {
            if (each.thread().isAlive() && hasMaximum(each.pool())) {
                members.add(new Member(new WeakReference<>(each.thread()), System.identityHashCode(each.pool())));
            }
        }
        members.removeIf(member -> {
            Thread thread = member.thread().get();
            return thread == null || !thread.isAlive();
        });
    }

    synchronized int threads() {
        review();
        Map<Integer, Integer> sizes = new HashMap<>();
        members.forEach(member -> sizes.merge(member.pool(), 1, Integer::sum));
        return sizes.values().stream()
                .sorted(Comparator.reverseOrder())
                .limit(COUNTED_POOLS)
                .reduce(0, Integer::sum);
    }

    /** A scheduled pool never grows past its core size. The getter may be the application's code, which must not run here. */
    private boolean hasMaximum(Object pool) {
        Class<?> base = pool.getClass();
        while (!classes().contains(base.getName())) {
            base = base.getSuperclass();
        }
        Class<?> executor = base;
        return pool instanceof ScheduledThreadPoolExecutor
                || (int) JdkInternals.reflect(() -> internals
                                .open(executor.getDeclaredField("maximumPoolSize"))
                                .get(pool))
                        <= HIGHEST_MAXIMUM;
    }
}
