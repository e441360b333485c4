package io.nativescope.malloc;

import io.nativescope.isolation.AgentThread;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.function.LongSupplier;

/** Has cleaners and finalizers free what they can before the last census, so that what is left is known to be no garbage. */
final class LastCollection {
    private static final long LEAST_BYTES = 1 << 20;
    private static final long PATIENCE_MILLIS = 2000;
    private static final long STEP_MILLIS = 200;
    private static final int MOST_STEPS = 25;

    private LastCollection() {}

    /** {@code collectable} counts the bytes that they might free. Returns whether they have had their chance. */
    static boolean run(LongSupplier collectable) {
        long left = collectable.getAsLong();
        if (left < LEAST_BYTES) {
            return false;
        }
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> witness = new WeakReference<>(new Object(), queue);
        System.gc();
        try {
            // It stays away if explicit collections are switched off, or a halt has stopped the JDK's threads.
            if (queue.remove(PATIENCE_MILLIS) != witness) {
                return false;
            }
            for (int step = 0; step < MOST_STEPS; step++) {
                Thread.sleep(STEP_MILLIS);
                long before = left;
                left = collectable.getAsLong();
                if (left < LEAST_BYTES || left >= before && !areCleanersAtWork()) {
                    return true;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    /** On a busy machine they may have freed nothing only for want of a core. */
    private static boolean areCleanersAtWork() {
        return AgentThread.allThreads().stream()
                .anyMatch(thread -> thread.getState() == Thread.State.RUNNABLE
                        && thread.getName().matches("Finalizer|.*Cleaner.*"));
    }
}
