package io.nativescope.vitals;

import io.nativescope.events.DeadlockEvent;
import io.nativescope.isolation.AgentThread;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.Frame;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * Looks for deadlocks, since a hung JVM is killed long before JFR's next thread dump. The JVM's own search stops all
 * threads, so it is asked only when two of them have been waiting for locks from one second to the next.
 */
public final class DeadlockWatch implements SnapshotWriter {
    private static final int MAX_THREADS = 64;

    /** While the same threads go on waiting. */
    private static final int LOOKS_BETWEEN_SEARCHES = 10;

    private record Member(long cycle, ThreadInfo thread, String holds) {}

    private Set<Long> waiting = Set.of();
    private Set<Long> searched = Set.of();
    private int looksSinceSearch;

    private final Map<Long, Member> found = new ConcurrentHashMap<>();

    /** Call once a second. */
    public void review() {
        Set<Long> before = waiting;
        waiting = waitingForLocks();
        // An interrupt can break a cycle.
        Set<Long> broken = found.values().stream()
                .filter(member -> !waiting.contains(member.thread().getThreadId()))
                .map(Member::cycle)
                .collect(Collectors.toSet());
        for (Member member : found.values()) {
            if (broken.contains(member.cycle())) {
                found.remove(member.thread().getThreadId());
                write(member, true);
            }
        }
        Set<Long> stuck = waiting.stream()
                .filter(id -> before.contains(id) && !found.containsKey(id))
                .collect(Collectors.toSet());
        boolean due = !searched.containsAll(stuck) || ++looksSinceSearch >= LOOKS_BETWEEN_SEARCHES;
        if (stuck.size() >= 2 && due && found.size() < MAX_THREADS && ThisJvm.hasManagement()) {
            searched = stuck;
            looksSinceSearch = 0;
            search();
        }
    }

    @Override
    public void write(boolean all) {
        if (all) {
            found.values().forEach(member -> write(member, false));
        }
    }

    private static Set<Long> waitingForLocks() {
        Set<Long> ids = new HashSet<>();
        for (Thread thread : AgentThread.allThreads()) {
            Thread.State state = thread.getState();
            if (state == Thread.State.BLOCKED
                    || state == Thread.State.WAITING && isLock(LockSupport.getBlocker(thread))) {
                ids.add(thread.getId());
            }
        }
        return ids;
    }

    /** Latches and semaphores are built on the same class, and idle threads wait on those. */
    private static boolean isLock(Object blocker) {
        return blocker instanceof AbstractOwnableSynchronizer
                && blocker.getClass().getName().contains("Lock");
    }

    private void search() {
        ThreadMXBean jvm = ManagementFactory.getThreadMXBean();
        long[] ids = jvm.findDeadlockedThreads();
        Map<Long, ThreadInfo> threads = new TreeMap<>();
        for (ThreadInfo thread : ids == null ? new ThreadInfo[0] : jvm.getThreadInfo(ids, Sites.MAX_FRAMES)) {
            // A wait with a time limit ends by itself.
            if (thread != null && thread.getThreadState() != Thread.State.TIMED_WAITING) {
                threads.put(thread.getThreadId(), thread);
            }
        }
        for (ThreadInfo first : threads.values()) {
            List<ThreadInfo> cycle = cycleFrom(first, threads);
            for (int i = 0; i < cycle.size(); i++) {
                String holds = cycle.get((i + cycle.size() - 1) % cycle.size()).getLockName();
                Member member = new Member(first.getThreadId(), cycle.get(i), holds);
                if (found.putIfAbsent(cycle.get(i).getThreadId(), member) == null) {
                    write(member, false);
                }
            }
        }
    }

    /** Empty for a thread that only waits behind a cycle. */
    private static List<ThreadInfo> cycleFrom(ThreadInfo first, Map<Long, ThreadInfo> threads) {
        List<ThreadInfo> cycle = new ArrayList<>();
        for (ThreadInfo next = first; next != null && cycle.size() < threads.size(); ) {
            cycle.add(next);
            next = threads.get(next.getLockOwnerId());
            if (next == first) {
                return cycle;
            }
        }
        return List.of();
    }

    private static void write(Member member, boolean ended) {
        DeadlockEvent event = new DeadlockEvent();
        event.cycle = member.cycle();
        event.threadId = member.thread().getThreadId();
        event.threadName = member.thread().getThreadName();
        event.holds = member.holds();
        event.wants = member.thread().getLockName();
        event.stack = Frame.text(member.thread().getStackTrace());
        event.ended = ended;
        event.commit();
    }
}
