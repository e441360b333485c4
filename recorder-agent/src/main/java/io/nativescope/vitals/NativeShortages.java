package io.nativescope.vitals;

import io.nativescope.bridge.Hook;
import io.nativescope.events.OutOfMemoryEvent;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.census.Clock;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.terms.Frame;
import io.nativescope.terms.Shortage;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Records the {@code OutOfMemoryError}s for direct memory and for threads as they are made. Servers catch those, and limp on. */
public final class NativeShortages extends Plan implements Hook {
    private static final long MILLIS_BETWEEN_EVENTS = 10_000;
    private static final long PATIENCE_MILLIS = 10_000;

    private final AtomicLong nextForBuffers = new AtomicLong();
    private final AtomicLong nextForThreads = new AtomicLong();

    private final Worker housekeeper;
    private final Runnable search;

    /** {@code search} finds what holds the buffers, and has that recorded. */
    public NativeShortages(Worker housekeeper, Runnable search) {
        super(Internal.NEW_ERROR.toString(), List.of(Internal.NEW_ERROR.type()));
        this.housekeeper = housekeeper;
        this.search = search;
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        if (!method.name().equals(Internal.NEW_ERROR.member())
                || !method.descriptor().equals("(Ljava/lang/String;)V")) {
            return List.of();
        }
        Internal.NEW_ERROR.setWoven(true);
        return List.of(
                Advice.called(Advice.Moment.RETURN, this, Operand.NOTHING, Operand.THIS, new Operand.Argument(0)));
    }

    @Override
    public void called(long number, Object error, Object message) {
        Shortage shortage = message instanceof String text ? Shortage.of(text) : null;
        AtomicLong nextEvent = shortage == Shortage.THREADS ? nextForThreads : nextForBuffers;
        long due = nextEvent.get();
        if ((shortage == Shortage.DIRECT_MEMORY || shortage == Shortage.THREADS)
                && Clock.now() >= due
                && nextEvent.compareAndSet(due, Clock.now() + MILLIS_BETWEEN_EVENTS)) {
            OutOfMemoryEvent event = new OutOfMemoryEvent();
            event.message = (String) message;
            event.stack = Frame.text(((Throwable) error).getStackTrace());
            event.commit();
            if (shortage == Shortage.DIRECT_MEMORY) {
                // The error may make the program let go of them.
                housekeeper.runAndWait(search, PATIENCE_MILLIS);
            }
        }
    }
}
