package io.nativescope.bridge;

import io.nativescope.jit.ForceInline;

/** What Open MPI's woven classes call, and the interfaces that they are given so that hooks need no reflection. */
public final class Mpi {
    private Mpi() {}

    @ForceInline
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
            Carrier.pin();
            try {
                ((PostHook) Hooks.get(hook))
                        .posted(request, owner, buffer, count, type, secondBuffer, secondCount, secondType, peer, tag);
            } finally {
                Carrier.unpin();
            }
        } catch (Throwable error) {
            Hooks.misses[hook]++;
            Hooks.errors[hook] = error;
        }
    }

    /** Has the binding's {@code handle} field. */
    public interface Handle {
        long nativescopeHandle();
    }

    /** {@code mpi.Request}, with one more field. */
    public interface Request {
        Object nativescopePost();

        void nativescopePost(Object post);

        boolean isNull();
    }

    /** {@code mpi.Comm}. These calls are local. */
    public interface Comm {
        int getRank();

        int getSize();
    }

    /** {@code mpi.Status}. */
    public interface Status {
        int getIndex();
    }

    /** A call that returned a request. What the method does not have is null or 0. */
    public interface PostHook extends Hook {
        void posted(
                Object request,
                Object owner,
                Object buffer,
                int count,
                Object type,
                Object secondBuffer,
                int secondCount,
                Object secondType,
                int peer,
                int tag);
    }
}
