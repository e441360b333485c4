package io.nativescope.bridge;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Leads from the number that is woven into a method to its {@link Hook}. */
public final class Hooks {
    private static final int PAGE = 256;
    private static final int PAGES = 4096;

    /** In pages, since an array that the compiler takes for a constant cannot be replaced by a longer one. */
    @Stable
    private static final Hook[][] HOOKS = new Hook[PAGES][];

    private static final BitSet TAKEN = new BitSet();
    private static final Map<Integer, Consumer<Throwable>> REPORTS = new ConcurrentHashMap<>();

    // Each hook's last error, and their number. A store needs no room on the stack or in the heap, which may be what
    // has run out.
    static volatile Throwable[] errors = new Throwable[PAGE];
    static volatile int[] misses = new int[PAGE];

    private Hooks() {}

    /** {@code report} is given the hook's errors. */
    public static synchronized int register(Hook hook, Consumer<Throwable> report) {
        int number = TAKEN.nextClearBit(0);
        if (HOOKS[number / PAGE] == null) {
            HOOKS[number / PAGE] = new Hook[PAGE];
        }
        if (number == errors.length) {
            misses = Arrays.copyOf(misses, 2 * number);
            errors = Arrays.copyOf(errors, 2 * number);
        }
        REPORTS.put(number, report);
        HOOKS[number / PAGE][number % PAGE] = hook;
        TAKEN.set(number);
        return number;
    }

    /** Frees the number of a hook whose class has been unloaded. No code that took the hook for a constant can run any more. */
    public static synchronized void unregister(int number) {
        HOOKS[number / PAGE][number % PAGE] = null;
        errors[number] = null;
        misses[number] = 0;
        TAKEN.clear(number);
    }

    static Hook get(int hook) {
        return HOOKS[hook / PAGE][hook % PAGE];
    }

    /** The hook may refuse the call. */
    @ForceInline
    public static void called(int hook, long number, Object object, Object detail) {
        try {
            Carrier.pin();
            try {
                get(hook).called(number, object, detail);
            } finally {
                Carrier.unpin();
            }
        } catch (Refusal refusal) {
            throw refusal.exception;
        } catch (Throwable error) {
            misses[hook]++;
            errors[hook] = error;
        }
    }

    @ForceInline
    public static void calledIfOn(int hook, long number, Object object, Object detail) {
        if (get(hook).isOn()) {
            calledOutOfLine(hook, number, object, detail);
        }
    }

    @DontInline
    private static void calledOutOfLine(int hook, long number, Object object, Object detail) {
        called(hook, number, object, detail);
    }

    @ForceInline
    public static void calledWithDetails(
            int hook, long number, Object object, long result, Object name, Object owner, long size, Object sized) {
        try {
            Carrier.pin();
            try {
                get(hook).calledWithDetails(number, object, result, name, owner, size, sized);
            } finally {
                Carrier.unpin();
            }
        } catch (Throwable error) {
            misses[hook]++;
            errors[hook] = error;
        }
    }

    /** Returns what a woven method is to use in place of {@code value}. */
    public static Object replace(int hook, Object value, Object first, Object second) {
        try {
            Carrier.pin();
            try {
                return get(hook).replace(value, first, second);
            } finally {
                Carrier.unpin();
            }
        } catch (Throwable error) {
            misses[hook]++;
            errors[hook] = error;
            return value;
        }
    }

    public static void threw(int hook, long number, Object object) {
        try {
            Carrier.pin();
            try {
                get(hook).threw(number, object);
            } finally {
                Carrier.unpin();
            }
        } catch (Throwable error) {
            misses[hook]++;
            errors[hook] = error;
        }
    }

    /** Tells each hook of its last error. Call it on one of the agent's threads, before the ledger is read. */
    public static void deliverErrors() {
        Throwable[] all = errors;
        for (int hook = 0; hook < all.length; hook++) {
            Throwable error = all[hook];
            Hook failing = error == null ? null : get(hook);
            if (failing != null) {
                all[hook] = null;
                try {
                    if (!failing.explains(error)) {
                        REPORTS.get(hook).accept(error);
                    }
                    int calls = misses[hook];
                    misses[hook] -= calls;
                    failing.missed(calls);
                } catch (VirtualMachineError heapIsFull) {
                    all[hook] = error;
                    throw heapIsFull;
                }
            }
        }
    }
}
