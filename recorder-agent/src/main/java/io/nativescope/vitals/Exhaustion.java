package io.nativescope.vitals;

import io.nativescope.agent.Mishaps;
import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import io.nativescope.events.OutOfMemoryEvent;
import io.nativescope.ledger.Site;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Operand;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Records an {@code OutOfMemoryError} that ends a thread, which JFR does not. JVMTI would tell of caught ones too, but
 * HotSpot then writes to the program's standard output, and can crash if the callback runs Java code.
 */
public final class Exhaustion implements Plan, Hook {
    private static final int MAX_EVENTS = 4;

    private final Mishaps mishaps;
    private final List<Object> recorded = new ArrayList<>(MAX_EVENTS);

    /** Is let go to make room for JFR, which cannot flush in a full heap. In G1 that takes whole regions. */
    private final byte[][] ballast = new byte[1][];

    public Exhaustion(Mishaps mishaps) {
        this.mishaps = mishaps;
        long heap = Runtime.getRuntime().maxMemory();
        ballast[0] = new byte[(int) Math.min(heap / 24, Math.max(3 << 20, Math.min(heap / 1024, 64 << 20))) - 64];
    }

    @Override
    public String title() {
        return "OutOfMemoryError";
    }

    @Override
    public Collection<String> classes() {
        return List.of("java.lang.ThreadGroup");
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        Operand none = Operand.NOTHING;
        return method.name().equals("uncaughtException")
                ? List.of(Advice.of(
                        Advice.Moment.ENTRY,
                        Hooks.class,
                        "returned",
                        Operand.of(this),
                        none,
                        new Operand.Argument(1),
                        none))
                : List.of();
    }

    @Override
    public void returned(long number, Object thrown, Object name) {
        if (thrown instanceof OutOfMemoryError error && isNews(error)) {
            OutOfMemoryEvent event = new OutOfMemoryEvent();
            event.message = error.getMessage();
            event.stack = Site.text(error.getStackTrace());
            event.commit();
            Survivors.write();
        }
    }

    /** Each thread group passes an error on to its parent. */
    private synchronized boolean isNews(OutOfMemoryError error) {
        ballast[0] = null;
        return recorded.size() < MAX_EVENTS
                && !recorded.contains(System.identityHashCode(error))
                && recorded.add(System.identityHashCode(error));
    }

    @Override
    public void failed(Throwable error) {
        mishaps.report(title(), error);
    }
}
