package io.nativescope.recording;

import io.nativescope.agent.Housekeeper;
import io.nativescope.agent.Mishaps;
import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Operand;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Target;
import java.util.Collection;
import java.util.List;

/** {@code Runtime.halt} runs no shutdown hook, so the recording's last words are written on the way in. */
public final class HaltPlan implements Plan, Hook {
    private static final long PATIENCE_MILLIS = 500;

    private final Shutdown shutdown;
    private final Mishaps mishaps;

    public HaltPlan(Shutdown shutdown, Mishaps mishaps) {
        this.shutdown = shutdown;
        this.mishaps = mishaps;
    }

    @Override
    public String title() {
        return "Runtime.halt";
    }

    @Override
    public Collection<String> classes() {
        return List.of("java.lang.Runtime");
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        Operand none = Operand.NOTHING;
        return method.name().equals("halt")
                ? List.of(Advice.of(Advice.Moment.ENTRY, Hooks.class, "returned", Operand.of(this), none, none, none))
                : List.of();
    }

    /** Programs halt when they are stuck, so another thread does the work and is not waited for long. */
    @Override
    public void returned(long number, Object object, Object name) {
        if (shutdown.halting()) {
            Thread writer = Housekeeper.daemon("nativescope-halt", mishaps.guard(title(), Repository::endChunk));
            writer.start();
            try {
                writer.join(PATIENCE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void failed(Throwable error) {
        mishaps.report(title(), error);
    }
}
