package io.nativescope.library.ffm;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;

/** Adds to the arenas that must be closed those that cannot be: automatic ones, and the global one. */
final class ArenaBinding extends Binding {
    static final String SEGMENTS = "ffm.auto-allocation";

    private final Ledger ledger;
    private final Kind allocations;
    private final AutoArenas arenas;

    ArenaBinding(Probe probe, AgentContext context) {
        super(probe, context);
        ledger = context.ledger();
        allocations = table(SEGMENTS).kind();
        arenas = new AutoArenas(ledger.mode());
        allocations.add(arenas);
        ledger.add(arenas);
    }

    @Override
    protected Call hook(Probe.Statement statement, Target method) {
        if (statement.verb() != Probe.Verb.WATCH) {
            return super.hook(statement, method);
        }
        Opener opener = ledger.opener(allocations, "java.lang.foreign.Arena", "allocate");
        return new Call(statement, method) {
            @Override
            public void called(long number, Object session, Object name) {
                read(number, session, name, null, 0);
            }

            @Override
            public void read(long number, Object session, Object name, Object owner, long size) {
                String type = session.getClass().getName();
                if (type.equals("jdk.internal.foreign.ImplicitSession")
                        || type.equals("jdk.internal.foreign.GlobalSession")) {
                    arenas.add(session, opener.origin(), size);
                }
            }
        };
    }
}
