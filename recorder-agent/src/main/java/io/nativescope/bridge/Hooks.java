package io.nativescope.bridge;

import java.util.Arrays;

/** Leads from the number that is woven into a method to its {@link Hook}. */
public final class Hooks {
    static volatile Hook[] hooks = new Hook[256];
    private static int count;

    /** Each hook's last error. A store needs no room on the stack or in the heap, which may be what has run out. */
    static volatile Throwable[] errors = new Throwable[hooks.length];

    private Hooks() {}

    public static synchronized int register(Hook hook) {
        Hook[] all = count < hooks.length ? hooks : Arrays.copyOf(hooks, 2 * count);
        all[count] = hook;
        errors = count < errors.length ? errors : Arrays.copyOf(errors, all.length);
        hooks = all;
        return count++;
    }

    public static void called(int hook, long number, Object object, Object detail) {
        try {
            hooks[hook].called(number, object, detail);
        } catch (Throwable error) {
            errors[hook] = error;
        }
    }

    public static void calledWithDetails(
            int hook, long number, Object object, long result, Object name, Object owner, long size, Object sized) {
        try {
            hooks[hook].calledWithDetails(number, object, result, name, owner, size, sized);
        } catch (Throwable error) {
            errors[hook] = error;
        }
    }

    /** Returns what a woven method is to use in place of {@code value}. */
    public static Object replace(int hook, Object value, Object first, Object second) {
        try {
            return hooks[hook].replace(value, first, second);
        } catch (Throwable error) {
            errors[hook] = error;
            return value;
        }
    }

    public static void threw(int hook, long number, Object object) {
        try {
            hooks[hook].threw(number, object);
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
                    hooks[hook].failed(error);
                } catch (VirtualMachineError heapIsFull) {
                    all[hook] = error;
                    throw heapIsFull;
                }
            }
        }
    }
}
