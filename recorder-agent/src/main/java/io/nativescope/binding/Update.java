package io.nativescope.binding;

import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;

/** Says something of a live handle: that it has one more reference or a new owner, or that its owner is closed. */
final class Update extends Binding.Call {
    private final Probe.Verb verb;

    Update(Binding binding, Probe.Statement statement, Target method) {
        binding.super(statement, method);
        verb = statement.verb();
    }

    /** Owners are noted only for handles that have a stack, and in a busy program few do. */
    @Override
    boolean isIdle() {
        for (HandleTable table : kinds) {
            if (table.hasSampled()) {
                return false;
            }
        }
        return verb != Probe.Verb.RETAIN && !(verb == Probe.Verb.OWN && checked[0].isOn);
    }

    @Override
    public void called(long id, Object object, Object name) {
        read(id, object, name, null, 0);
    }

    @Override
    public void read(long id, Object object, Object name, Object owner, long size) {
        if (verb == Probe.Verb.OWN && checked[0].isOn && owner != null) {
            lives.lives.own(id, owner);
        }
        for (HandleTable table : kinds) {
            // A switch on an enum would initialise a class here.
            boolean found = verb == Probe.Verb.OWN
                    ? table.own(id, owner)
                    : verb == Probe.Verb.DONE ? table.markDone(id) : table.retain(id);
            if (found) {
                return;
            }
        }
    }
}
