package io.nativescope.bridge;

import java.lang.ref.WeakReference;

/** Interfaces that are woven into Open MPI's classes, so that hooks can use them without reflection. */
public final class Mpi {
    /** Cleared by the next collection, and replaced when the buffers of active requests have been looked at. */
    public static volatile WeakReference<Object> canary = new WeakReference<>(new Object());

    private Mpi() {}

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

        @Override
        default void returned(long number, Object object, Object name) {}
    }
}
