package io.nativescope.binding;

import io.nativescope.ledger.table.Handle;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;

/** Says something of a live handle: that it has one more reference or a new owner or a copy, or that its owner is closed. */
final class Update extends Call {
    private final ValueReader owners;

    Update(Binding binding, Probe.Statement statement, Target method) {
        super(binding, statement, method);
        owners = reader(statement.owner(), true);
    }

    @Override
    protected void act(long id, Object object, Object name, Object owning, long size, Object sized) {
        if (statement.verb() == Probe.Verb.COPY) {
            Object original = owners.read(owning);
            if (object != null && original != null && original != object) {
                copies.add(object, original);
            }
            return;
        }
        Handle live = space.findLive(id, object, kinds);
        // A switch on an enum would initialise a class here.
        if (statement.verb() == Probe.Verb.OWN) {
            own(live, id, owners.read(owning));
        } else if (live != null && statement.verb() == Probe.Verb.DONE) {
            live.isDone = true;
        } else if (live != null) {
            space.retain(live);
        }
    }

    /** What the object owned before no longer counts. */
    private void own(Handle live, long id, Object owner) {
        if (live != null) {
            live.setOwner(owner);
        }
        if (owner == null || !states[0].isChecked) {
            return;
        }
        Handle before = owners.field().get(owner);
        if (live != null) {
            binding.attach(live, owner, owners.field());
        } else if (before == null || before.id() != id || !before.isUsable()) {
            owners.field().set(owner, new Handle(id, before != null ? before.kind : kinds[0], null));
        }
    }
}
