package io.nativescope.ffm;

import io.nativescope.agent.Mishaps;
import io.nativescope.ledger.Kind;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Opener;
import io.nativescope.probe.Binding;
import io.nativescope.probe.Probe;
import io.nativescope.weave.Target;

/** Adds to the arenas that must be closed those that cannot be: automatic ones, and the global one. */
public final class ArenaBinding extends Binding {
    private final Ledger ledger;
    private final Kind allocations;
    private final Piles piles;

    public ArenaBinding(Probe probe, Ledger ledger, Mishaps mishaps) {
        super(probe, ledger, mishaps);
        this.ledger = ledger;
        allocations = table("ffm.auto-allocation").kind();
        piles = new Piles(ledger.mode());
        allocations.add(piles);
        ledger.add(piles);
    }

    @Override
    protected Call hook(Probe.Rule rule, Target method) {
        if (rule.verb() != Probe.Verb.WATCH) {
            return super.hook(rule, method);
        }
        Opener opener = ledger.opener(allocations, "java.lang.foreign.Arena", "allocate");
        return new Call(rule, method) {
            @Override
            public void returned(long number, Object session, Object name) {
                read(number, session, name, null, 0);
            }

            @Override
            public void read(long number, Object session, Object name, Object owner, long size) {
                String type = session.getClass().getName();
                if (type.equals("jdk.internal.foreign.ImplicitSession")
                        || type.equals("jdk.internal.foreign.GlobalSession")) {
                    piles.add(session, opener.origin(), size);
                }
            }
        };
    }
}
