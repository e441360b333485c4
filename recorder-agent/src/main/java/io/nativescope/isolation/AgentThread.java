package io.nativescope.isolation;

import java.util.Arrays;
import java.util.List;

/**
 * One of the agent's own threads. It lies outside the application's thread group, where code that counts or joins threads
 * will not find it.
 */
public final class AgentThread extends Thread {
    private static final ThreadGroup ROOT = rootGroup();

    private AgentThread(String name, Runnable work) {
        super(ROOT, work, name, 0, false);
        setDaemon(true);
        setContextClassLoader(null);
    }

    public static Thread start(String name, Runnable work) {
        Thread thread = new AgentThread(name, work);
        thread.start();
        return thread;
    }

    /** Whether the current thread is the agent's or JFR's, and so not the application's. */
    public static boolean isCurrentOrJfrs() {
        Thread thread = Thread.currentThread();
        return thread instanceof AgentThread || thread.getName().startsWith("JFR ");
    }

    /** All the JVM's live platform threads, found without stopping any. */
    public static List<Thread> allThreads() {
        Thread[] threads = new Thread[ROOT.activeCount() + 16];
        return Arrays.asList(threads).subList(0, ROOT.enumerate(threads));
    }

    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }
}
