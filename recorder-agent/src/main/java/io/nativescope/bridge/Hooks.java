package io.nativescope.bridge;

import java.util.Arrays;

/** Leads from the number that is woven into a method to its {@link Hook}. */
public final class Hooks {
    private static volatile Hook[] hooks = new Hook[256];
    private static int count;

    private Hooks() {}

    public static synchronized int register(Hook hook) {
        Hook[] all = count < hooks.length ? hooks : Arrays.copyOf(hooks, 2 * count);
        all[count] = hook;
        hooks = all;
        return count++;
    }

    public static void returned(int hook, long number, Object object, Object name) {
        try {
            hooks[hook].returned(number, object, name);
        } catch (Throwable error) {
            failed(hook, error);
        }
    }

    public static void called(
            int hook, long number, Object object, long result, Object name, Object owner, long size, Object sized) {
        try {
            hooks[hook].called(number, object, result, name, owner, size, sized);
        } catch (Throwable error) {
            failed(hook, error);
        }
    }

    /** Runs a hook only if the {@link Mpi#canary} is gone. Every MPI call comes through here. */
    public static void afterCollection(int hook) {
        if (Mpi.canary.refersTo(null)) {
            returned(hook, 0, null, null);
        }
    }

    public static void threw(int hook, long number, Object object) {
        try {
            hooks[hook].threw(number, object);
        } catch (Throwable error) {
            failed(hook, error);
        }
    }

    public static void posted(
            int hook,
            Object request,
            Object owner,
            Object buffer,
            int count,
            Object type,
            Object secondBuffer,
            int secondCount,
            Object secondType,
            int peer,
            int tag) {
        try {
            ((Mpi.PostHook) hooks[hook])
                    .posted(request, owner, buffer, count, type, secondBuffer, secondCount, secondType, peer, tag);
        } catch (Throwable error) {
            failed(hook, error);
        }
    }

    private static void failed(int hook, Throwable error) {
        try {
            hooks[hook].failed(error);
        } catch (Throwable again) {
            // The stack or the heap is exhausted, and the application must not hear of it from us.
        }
    }
}
