package io.nativescope.bridge;

import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import java.util.Arrays;

/** Leads from the number that is woven into a method to its {@link Hook}. */
public final class Hooks {
    private static final int PAGE = 256;
    private static final int PAGES = 4096;

    /** In pages, since an array that the compiler takes for a constant cannot be replaced by a longer one. */
    @Stable
    private static final Hook[][] HOOKS = new Hook[PAGES][];

    private static int count;

    /** Each hook's last error. A store needs no room on the stack or in the heap, which may be what has run out. */
    static volatile Throwable[] errors = new Throwable[PAGE];

    private Hooks() {}

    public static synchronized int register(Hook hook) {
        if (count % PAGE == 0) {
            HOOKS[count / PAGE] = new Hook[PAGE];
        }
        errors = count < errors.length ? errors : Arrays.copyOf(errors, 2 * count);
        HOOKS[count / PAGE][count % PAGE] = hook;
        return count++;
    }

    @ForceInline
    static Hook get(int hook) {
        return HOOKS[hook / PAGE][hook % PAGE];
    }

    @ForceInline
    public static void called(int hook, long number, Object object, Object detail) {
        try {
            Carrier.pin();
            try {
                get(hook).called(number, object, detail);
            } finally {
                Carrier.unpin();
            }
        } catch (Throwable error) {
            errors[hook] = error;
        }
    }

    /** As {@link #called}, for a hook that may refuse the call. */
    @ForceInline
    public static void check(int hook, long number, Object object, Object detail) {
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
            errors[hook] = error;
        }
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
            errors[hook] = error;
        }
    }

    /** Tells each hook of its last error. Call it on one of the agent's threads, before the ledger is read. */
    public static void deliverErrors() {
        Throwable[] all = errors;
        for (int hook = 0; hook < all.length; hook++) {
            Throwable error = all[hook];
            if (error != null) {
                all[hook] = null;
                try {
                    get(hook).failed(error);
                } catch (VirtualMachineError heapIsFull) {
                    all[hook] = error;
                    throw heapIsFull;
                }
            }
        }
    }
}
