package io.nativescope.library.ffm;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.binding.Call;
import io.nativescope.isolation.Internal;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;
import io.nativescope.terms.Mode;

/** Adds to the arenas that must be closed those that cannot be: automatic ones, and the global one. */
final class ArenaBinding extends Binding implements SnapshotWriter {
    static final String SEGMENTS = "ffm.auto-allocation";
    static final String STUBS = "ffm.upcall-stub";

    private final Ledger ledger;

    ArenaBinding(Probe probe, AgentContext context) {
        super(probe, context);
        ledger = context.ledger();
        ledger.writers.add(this);
    }

    @Override
    protected Call hook(Probe.Statement statement, Target method) {
        if (statement.verb() != Probe.Verb.WATCH) {
            return super.hook(statement, method);
        }
        CallSampler opener = method.name().equals("makeUpcall")
                ? ledger.opener(kind(STUBS), "java.lang.foreign.Linker", "upcallStub")
                : ledger.opener(kind(SEGMENTS), "java.lang.foreign.Arena", "allocate");
        return new Call(this, statement, method) {
            @Override
            protected void act(long id, Object session, Object name, Object owner, long size, Object sized) {
                String type = session.getClass().getName();
                if (type.equals(Internal.AUTOMATIC_ARENA.type()) || type.equals(Internal.GLOBAL_ARENA.type())) {
                    space.allocate(session, opener, size);
                }
            }
        };
    }

    /** In check mode what is left at exit is a warning, so arenas that were dropped must be gone by then. */
    @Override
    public void finish() {
        if (ledger.mode == Mode.CHECK && kind(SEGMENTS).live() + kind(STUBS).live() > 0) {
            System.gc();
        }
    }
}
