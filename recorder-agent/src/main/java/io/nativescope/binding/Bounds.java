package io.nativescope.binding;

import io.nativescope.events.BoundEvent;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.probe.Probe;
import java.util.List;

/** Writes a probe's {@code bounded} lines into each chunk. */
final class Bounds implements SnapshotWriter {
    private final List<Probe.Bound> bounds;
    private boolean written;

    Bounds(List<Probe.Bound> bounds) {
        this.bounds = bounds;
    }

    @Override
    public void write(boolean all) {
        if (all || !written) {
            written = true;
            for (Probe.Bound bound : bounds) {
                BoundEvent event = new BoundEvent();
                event.functions = String.join(" ", bound.functions());
                event.limit = bound.limit();
                event.commit();
            }
        }
    }
}
