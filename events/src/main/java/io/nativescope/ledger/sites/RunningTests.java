package io.nativescope.ledger.sites;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;

/** The tests that are running, so that a site can say in which of them it arose. */
public final class RunningTests {
    private static final int MOST_NAMES = 100_000;

    /**
     * @param name {@code Class#method}, or a class alone for its fixtures
     * @param thread tells apart runs of one test that go on at the same time. It is empty where that does not matter.
     */
    public record Test(String name, String thread) {
        boolean isMethod() {
            return name.indexOf('#') >= 0;
        }

        // The generated methods would be linked at their first use, which is on an application thread.
        @Override
        public boolean equals(Object other) {
            return other instanceof Test test && name.equals(test.name) && thread.equals(test.thread);
        }

        @Override
        public int hashCode() {
            return 31 * name.hashCode() + thread.hashCode();
        }
    }

    /** {@code refuses} is null unless the test has asked to be checked. */
    private record Run(Test test, Thread thread, BiPredicate<List<String>, StackTraceElement[]> refuses) {}

    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private volatile List<Run> running = List.of();
    private volatile long started;

    /** The test begins on the current thread. One runner may run another, so it may begin twice. */
    public synchronized void begin(Test test) {
        boolean isNew = test.isMethod();
        for (Run run : running) {
            isNew &= run.refuses != null || run.thread != Thread.currentThread() || !run.test.name.equals(test.name);
        }
        started += isNew ? 1 : 0;
        add(new Run(test, Thread.currentThread(), null));
    }

    /**
     * A part of a test that has asked to be checked begins on the current thread. Its runner counts the test.
     *
     * @param refuses is given a wrong call's rule and kind, and its stack
     */
    public synchronized void beginChecked(Test test, BiPredicate<List<String>, StackTraceElement[]> refuses) {
        add(new Run(test, Thread.currentThread(), refuses));
    }

    private void add(Run run) {
        if (names.size() < MOST_NAMES) {
            names.add(run.test.name);
        }
        List<Run> more = new ArrayList<>(running);
        more.add(run);
        running = more;
    }

    public synchronized void end(Test test) {
        List<Run> fewer = new ArrayList<>(running);
        int found = -1;
        for (int i = 0; i < fewer.size(); i++) {
            found = fewer.get(i).test.equals(test) && (found < 0 || fewer.get(i).thread == Thread.currentThread())
                    ? i
                    : found;
        }
        if (found >= 0) {
            fewer.remove(found);
            running = fewer;
        }
    }

    /** How many tests have begun. */
    public long started() {
        return started;
    }

    public boolean isRunning(Test test) {
        return running.stream().anyMatch(run -> run.test.equals(test));
    }

    /** Whether no test method runs but those whose names begin like this. */
    public boolean runsOnly(String name) {
        return running.stream().allMatch(run -> !run.test.isMethod() || run.test.name.startsWith(name));
    }

    /** Whether every test that the current thread may be working for wants an exception in place of this wrong call. */
    public boolean refuses(String rule, Site site) {
        List<Test> tests = current();
        Set<String> all = new HashSet<>();
        Set<String> checked = new HashSet<>();
        for (Run run : running) {
            if (tests.contains(run.test)) {
                all.add(run.test.name);
                if (run.refuses != null) {
                    checked.add(run.test.name);
                    if (!run.refuses.test(List.of(rule, site.kind), site.frames())) {
                        return false;
                    }
                }
            }
        }
        return !all.isEmpty() && checked.equals(all);
    }

    /** The current thread's test. A thread that has none may be working for any of those that run. */
    List<Test> current() {
        List<Run> all = running;
        if (all.isEmpty()) {
            return List.of();
        }
        String own = null;
        boolean anyMethod = false;
        for (Run run : all) {
            own = run.thread == Thread.currentThread() ? run.test.name : own;
            anyMethod |= run.test.isMethod();
        }
        List<Test> tests = new ArrayList<>();
        for (Run run : all) {
            boolean fits = own == null
                    ? run.test.isMethod() == anyMethod || run.refuses != null
                    : run.thread == Thread.currentThread() && run.test.name.equals(own);
            if (fits && !tests.contains(run.test)) {
                tests.add(run.test);
            }
        }
        return tests;
    }

    /** Whether a stack has the method of a test that is running. */
    boolean runsIn(StackTraceElement[] stack) {
        return in(stack).stream().anyMatch(test -> running.stream().anyMatch(run -> run.test.name.equals(test.name)));
    }

    /** The test whose method is in a stack, for a site that was not made as its call ran. */
    List<Test> in(StackTraceElement[] stack) {
        for (int i = stack.length - 1; i >= 0 && !names.isEmpty(); i--) {
            String name = stack[i].getClassName() + '#' + stack[i].getMethodName();
            if (names.contains(name)) {
                return List.of(new Test(name, ""));
            }
        }
        return List.of();
    }
}
