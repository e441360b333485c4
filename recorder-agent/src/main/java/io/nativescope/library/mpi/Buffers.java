package io.nativescope.library.mpi;

import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Messages;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.Buffer;

/** Watches the direct buffers that own the memory which requests use. A slice or a view stands for its owner. */
final class Buffers {
    private static final int CACHE_BITS = 10;

    /** Constants, so that the compiler sees through them. The packages must be open before this class is used. */
    private static final class Jdk {
        static final MethodHandle ADDRESS = find("address", long.class);
        static final MethodHandle ATTACHMENT = find("attachment", Object.class);
        static final MethodHandle CLEANER = find("cleaner", Object.class);

        private static MethodHandle find(String name, Class<?> result) {
            try {
                return MethodHandles.lookup()
                        .unreflect(Class.forName("sun.nio.ch.DirectBuffer").getMethod(name))
                        .asType(MethodType.methodType(result, Object.class));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** One owner. Requests that use the same buffer mostly share one watch. */
    static final class Watch extends WeakReference<Buffer> {
        final long address;

        /** False if the memory outlives the object, as when native code made the buffer. */
        final boolean freesMemory;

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

    Buffers(JdkInternals internals, boolean keep) throws ReflectiveOperationException {
        internals.open("sun.nio.ch.DirectBuffer");

        deallocator = keep ? deallocatorField(internals) : null;
    }

    /** Null on a JDK whose buffers are freed in another way, where they can be watched but not kept. */
    private static Field deallocatorField(JdkInternals internals) {
        try {
            return internals.field("jdk.internal.ref.Cleaner", "thunk");
        } catch (ReflectiveOperationException e) {
            Messages.say("option 'mpi-keep-buffers' is ignored: this JDK's buffers cannot be kept");
            return null;
        }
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
