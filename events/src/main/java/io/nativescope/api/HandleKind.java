package io.nativescope.api;

import io.nativescope.events.SnapshotEvent;
import java.util.Objects;
import jdk.jfr.FlightRecorder;

/**
 * A type of native handle that a library gives out. Keep one in a constant, and tell it of each open and close:
 *
 * <pre>{@code
 * private static final HandleKind CURSORS = HandleKind.of(Cursor.class, "mylib.cursor", "cursor");
 *
 * Cursor() {
 *     address = create();
 *     CURSORS.opened(address);
 * }
 *
 * public void close() {
 *     CURSORS.closed(address);
 *     free(address);
 * }
 * }</pre>
 *
 * <p>With the nativescope agent, these handles join those that it watches. Without it, they are counted while any flight
 * recording runs. Otherwise a call reads a field or two and returns.
 *
 * <p>All methods are safe for concurrent use, and those that report a handle never throw.
 */
public final class HandleKind {
    private final boolean hasJfr = ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    private final Class<?> library;
    private final String name;
    private final String noun;
    private final String advice;

    /** Null until something counts. */
    private volatile Counter counter;

    private HandleKind(Class<?> library, String name, String noun, String advice) {
        this.library = Objects.requireNonNull(library);
        this.name = name;
        this.noun = Objects.requireNonNull(noun);
        this.advice = Objects.requireNonNull(advice);
        counter = Counter.ofAgent(library, name, noun, advice);
    }

    /**
     * Describes a kind of handle.
     *
     * @param library a class of the library. A leak is blamed on the first caller outside its package and those below.
     * @param name the kind's name in reports, baselines and suppressions, in the form {@code library.thing}
     * @param noun what a report calls one handle, such as "cursor"
     * @return the kind
     * @throws IllegalArgumentException if the name is not of that form
     */
    public static HandleKind of(Class<?> library, String name, String noun) {
        return of(library, name, noun, "");
    }

    /**
     * Describes a kind of handle, with advice for those who leak it.
     *
     * @param library a class of the library, as for {@link #of(Class, String, String)}
     * @param name the kind's name, in the form {@code library.thing}
     * @param noun what a report calls one handle
     * @param advice a sentence or two on how to close such a handle
     * @return the kind
     * @throws IllegalArgumentException if the name is not of that form
     */
    public static HandleKind of(Class<?> library, String name, String noun, String advice) {
        if (name.indexOf('.') <= 0) {
            throw new IllegalArgumentException("a kind reads library.thing, not '" + name + "'");
        }

        return new HandleKind(library, name, noun, advice);
    }

    /**
     * Reports a new handle. Call it after the native call that made it.
     *
     * @param handle a number, such as an address, that no other live handle of this kind has
     */
    public void opened(long handle) {
        opened(handle, null, 0);
    }

    /**
     * Reports a new handle, with what a report may say of it.
     *
     * @param handle a number, such as an address, that no other live handle of this kind has
     * @param label a path or name, which goes into the recording, or null
     * @param bytes the native memory behind it, or 0 if that is not known
     */
    public void opened(long handle, String label, long bytes) {
        try {
            Counter known = counter;
            if (known != null && known.isCounting()) {
                known.opened().invokeExact(handle, label, bytes);
            } else if (hasJfr && anyRecordingRuns()) {
                connect().opened().invokeExact(handle, label, bytes);
            }
        } catch (Throwable error) {
            // A missed open makes no false leak, and the library's caller must not get an error from us.
        }
    }

    /**
     * Reports the end of a handle. Call it before the native call that frees it, after which another thread may be given
     * the same number. A handle that is not live is ignored. A call from a cleaner or a finalizer counts as a leak.
     *
     * @param handle the number that was passed to {@code opened}
     */
    public void closed(long handle) {
        try {
            Counter known = counter;
            if (known != null && known.isCounting()) {
                known.closed().invokeExact(handle);
            }
        } catch (Throwable error) {
            // The stack or the heap is exhausted, and the library's caller must not get an error from us.
        }
    }

    /** This does not start the flight recorder, and takes none of its locks. */
    static boolean anyRecordingRuns() {
        return FlightRecorder.isInitialized() && new SnapshotEvent().isEnabled();
    }

    /** Something has begun to record: an agent that has attached, or else the JVM alone. */
    private synchronized Counter connect() throws ReflectiveOperationException {
        if (counter == null || !counter.isCounting()) {
            Counter agents = Counter.ofAgent(library, name, noun, advice);
            if (agents == null) {
                counter = counter != null ? counter : Counter.of(Standalone.kind(library, name, noun, advice), false);
                Standalone.resume();
            } else {
                counter = agents;
            }
        }
        return counter;
    }
}
