package io.nativescope.recording;

import io.nativescope.agent.Housekeeper;
import io.nativescope.agent.Mishaps;
import io.nativescope.weave.Operand;
import io.nativescope.weave.Tap;

/** {@code Runtime.halt} runs no shutdown hook, so the recording's last words are written on the way in. */
public final class HaltPlan extends Tap {
    private static final long PATIENCE_MILLIS = 500;

    private final Shutdown shutdown;
    private final Mishaps mishaps;

    public HaltPlan(Shutdown shutdown, Mishaps mishaps) {
        super(Runtime.class, "halt", Operand.NOTHING, mishaps);
        this.shutdown = shutdown;
        this.mishaps = mishaps;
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
}
