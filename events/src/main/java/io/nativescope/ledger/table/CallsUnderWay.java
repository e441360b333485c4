package io.nativescope.ledger.table;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The handles that threads are using just now. Each thread writes to a cache line that is chosen by its id, and only the
 * close of a handle that another thread has used reads them all. Two threads that share a line may hide each other's calls.
 */
public final class CallsUnderWay {
    private static final int LINES = 1024;
    private static final int WIDTH = 8;

    /** The place in a line that has the thread's number. The others have keys, or 0. */
    private static final int THREAD = WIDTH - 1;

    /** A call can use this many handles. The first has its ancestors beside it. */
    public static final int MOST_HANDLES = THREAD - Handle.GENERATIONS + 1;

    private final long[] lines = new long[LINES * WIDTH];
    private final AtomicLongArray usedLines = new AtomicLongArray(LINES / Long.SIZE);

    /** The current thread begins a call. {@code index} tells which of the call's handles this is. */
    @ForceInline
    public void enter(Handle handle, int index) {
        int thread = currentThread();
        if (handle.user != thread) {
            meet(handle, thread);
        }
        int line = line(thread);
        lines[line + THREAD] = thread;
        if (index > 0) {
            lines[line + Handle.GENERATIONS - 1 + index] = handle.key;
            return;
        }
        Handle next = handle;
        for (int generation = 0; next != null && generation < Handle.GENERATIONS; generation++, next = next.parent) {
            lines[line + generation] = next.key;
        }
    }

    /** The current thread's call has ended. */
    public void leave() {
        int line = line(currentThread());
        for (int place = 0; place < THREAD; place++) {
            lines[line + place] = 0;
        }
    }

    /** Whether the current thread is already in a call on this handle. */
    public boolean isEntered(Handle handle) {
        int thread = currentThread();
        return lines[line(thread) + THREAD] == thread && holds(line(thread), handle);
    }

    /** Returns the {@link #numberOf} another thread that is in a call on this handle, or 0. */
    public int otherUser(Handle handle) {
        return handle.user == 0 || handle.user == currentThread() ? 0 : search(handle);
    }

    @DontInline
    private int search(Handle handle) {
        for (int word = 0; word < usedLines.length(); word++) {
            for (long bits = usedLines.get(word); bits != 0; bits &= bits - 1) {
                int line = line(Long.SIZE * word + Long.numberOfTrailingZeros(bits));
                if (holds(line, handle) && lines[line + THREAD] != currentThread()) {
                    return (int) lines[line + THREAD];
                }
            }
        }
        return 0;
    }

    private boolean holds(int line, Handle handle) {
        for (int place = 0; place < THREAD; place++) {
            if (lines[line + place] == handle.key) {
                return true;
            }
        }
        return false;
    }

    /** It writes only what changes, since all threads come here for a handle that they share. */
    private void meet(Handle handle, int thread) {
        if (handle.user != Handle.SEVERAL) {
            handle.user = handle.user == 0 ? thread : Handle.SEVERAL;
        }
        int word = thread % LINES / Long.SIZE;
        for (long bits = usedLines.get(word); (bits & 1L << thread) == 0; bits = usedLines.get(word)) {
            usedLines.compareAndSet(word, bits, bits | 1L << thread);
        }
    }

    private static int line(int thread) {
        return (thread & LINES - 1) * WIDTH;
    }

    private static int currentThread() {
        return numberOf(Thread.currentThread());
    }

    /** A positive number. An identity hash would be slow to read in a thread that another waits for. */
    public static int numberOf(Thread thread) {
        return (int) thread.getId() & Integer.MAX_VALUE | 1 << 30;
    }
}
