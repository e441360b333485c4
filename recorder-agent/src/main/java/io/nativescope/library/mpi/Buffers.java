package io.nativescope.library.mpi;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Messages;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;

/** Watches the direct buffers that own the memory which requests use. A slice or a view stands for its owner. */
final class Buffers {
    private static final int CACHE_BITS = 10;
    private static JdkInternals internals;

    /** Constants, so that the compiler sees through them. */
    private static final class Jdk {
        static final MethodHandle ADDRESS = find(Internal.BUFFER_ADDRESS, long.class);
        static final MethodHandle ATTACHMENT = find(Internal.BUFFER_ATTACHMENT, Object.class);
        static final MethodHandle CLEANER = find(Internal.BUFFER_CLEANER, Object.class);

        private static MethodHandle find(Internal member, Class<?> result) {
            return internals.handle(member).asType(MethodType.methodType(result, Object.class));
        }
    }

    /** One owner. Requests that use the same buffer mostly share one watch. */
    static final class Watch extends WeakReference<Buffer> {
        final long address;

        /** False if the memory outlives the object, as when native code made the buffer. */
        final boolean freesMemory;

        /** The last request that used it. That is how one that has no record is found. */
        PendingRequest latest;

        /** Null unless buffers are being kept. */
        DeferredFree deferredFree;

        Watch(Buffer owner, long address, boolean freesMemory, ReferenceQueue<Buffer> queue) {
            super(owner, queue);
            this.address = address;
            this.freesMemory = freesMemory;
        }

        /** While buffers are being kept, the memory stays for as long as it has users. */
        void addUsers(int change) {
            if (deferredFree != null) {
                deferredFree.addUsers(change);
            }
        }

        boolean isFreed() {
            return freesMemory && refersTo(null);
        }
    }

    /**
     * Stands in for a buffer's deallocator, and puts it off while requests use the memory. The Java object still dies,
     * which is how the fault is still seen.
     */
    static final class DeferredFree implements Runnable {
        private final Runnable deallocator;
        private int users;
        private boolean due;

        DeferredFree(Runnable deallocator) {
            this.deallocator = deallocator;
        }

        synchronized void addUsers(int change) {
            users += change;
            if (due && users == 0) {
                due = false;
                deallocator.run();
            }
        }

        @Override
        public synchronized void run() {
            due = true;
            addUsers(0);
        }
    }

    final ReferenceQueue<Buffer> collected = new ReferenceQueue<>();

    private final Watch[] cache = new Watch[1 << CACHE_BITS];
    private final Field deallocator;

    Buffers(JdkInternals jdk, boolean keep) {
        internals = jdk;
        deallocator = keep && jdk.has(Internal.DEALLOCATOR) ? jdk.field(Internal.DEALLOCATOR) : null;
        if (keep && deallocator == null) {
            Messages.say("option 'mpi-keep-buffers' is ignored: this JDK's buffers cannot be kept");
        }
    }

    /** The last request of each buffer that has been used lately. */
    List<PendingRequest> latestRequests() {
        List<PendingRequest> found = new ArrayList<>();
        for (Watch watch : cache) {
            PendingRequest latest = watch == null ? null : watch.latest;
            if (latest != null && latest.live) {
                found.add(latest);
            }
        }
        return found;
    }

    static long address(Object buffer) {
        try {
            return (long) Jdk.ADDRESS.invokeExact(buffer);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    Watch watch(Object buffer) {
        try {
            Object owner = buffer;
            while ((Object) Jdk.ATTACHMENT.invokeExact(owner) instanceof Buffer parent) {
                owner = parent;
            }
            long address = address(owner);
            int slot = (int) (address * 0x9E3779B97F4A7C15L >>> Long.SIZE - CACHE_BITS);
            Watch watch = cache[slot];
            if (watch == null || !watch.refersTo((Buffer) owner)) {
                Object cleaner = (Object) Jdk.CLEANER.invokeExact(owner);
                watch = new Watch((Buffer) owner, address, cleaner != null, collected);
                watch.deferredFree = cleaner == null || deallocator == null ? null : deferredFree(cleaner);
                cache[slot] = watch;
            }
            return watch;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private synchronized DeferredFree deferredFree(Object cleaner) throws IllegalAccessException {
        if (!(deallocator.get(cleaner) instanceof DeferredFree)) {
            deallocator.set(cleaner, new DeferredFree((Runnable) deallocator.get(cleaner)));
        }
        return (DeferredFree) deallocator.get(cleaner);
    }
}
