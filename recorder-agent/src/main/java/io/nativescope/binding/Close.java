package io.nativescope.binding;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.misuse.OwnerField;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;

/** The hook of a call that ends a handle, or passes it on. Its owner is the method's {@code this}, which may own the handle. */
public class Close extends Call {
    @Stable
    private final boolean frees;

    @Stable
    private final OwnerField.Access selfField;

    /** Each is made when its kind is first closed while it is checked. Two threads may make the same one. */
    @Stable
    private final CallSampler[] closers;

    public Close(Binding binding, Probe.Statement statement, Target method) {
        super(binding, statement, method);
        frees = statement.verb() == Probe.Verb.CLOSE;
        closers = new CallSampler[kinds.length];
        selfField = OwnerField.in(Value.THIS, method);
        if (frees && !method.isStatic()) {
            binding.closingOwners.add(method.type());
        }
    }

    @Override
    @ForceInline
    protected void act(long id, Object object, Object name, Object self, long size, Object sized) {
        close(space.findLive(id, object, kinds), id, object, self);
    }

    /** {@code live} is the handle's record in the table, or null. */
    @ForceInline
    final void close(Handle live, long id, Object object, Object self) {
        Handle owned =
                !states[0].isChecked ? null : object != null ? handle.field().get(object) : selfField.get(self);
        int kind = owned != null && owned.id() == id ? indexOf(owned.kind) : -1;
        if (kind >= 0 && owned.isClosed()) {
            // This close is repeated, and its id may be another handle's by now.
            return;
        }
        if (live != null) {
            release(live, kind >= 0 ? owned : null);
        } else if (kind >= 0) {
            closeUncounted(owned, kind);
        } else if (object != null || id != 0 && id != -1) {
            closeUnknown(id, self);
        }
    }

    /** Only its owner has its record: it was not sampled, or it has been passed on. */
    @ForceInline
    private void closeUncounted(Handle owned, int kind) {
        if (!owned.isPassed) {
            HandleSpace.closeUnrecorded(owned.kind);
        }
        if (frees) {
            owned.close(owned.isPassed ? closer(kind).sample() : closer(kind).stackless());
        } else {
            owned.isPassed = true;
        }
    }

    @DontInline
    private void release(Handle live, Handle owned) {
        int kind = indexOf(live.kind);
        boolean isChecked = frees && states[kind].isChecked && !live.mayBeShared;
        boolean wasLast = space.release(live, isChecked && (states[kind].isCheckedByNumber || owned == null));
        if (wasLast && !frees && owned != null) {
            owned.isPassed = true;
        } else if (wasLast && isChecked) {
            Site site = live.isUsable() ? closer(kind).sample() : live.closeSite();
            live.close(site);
            if (owned != null) {
                owned.close(site);
            }
        }
    }

    /** The handle is most likely of a kind that is being sampled. If none is, it was opened unseen, and may be of any. */
    @ForceInline
    private void closeUnknown(long id, Object self) {
        for (int i = 0; i < kinds.length; i++) {
            // The same handle may be passed on again and again.
            if (kinds[i].calls.isUsed()
                    && (frees ? kinds.length == 1 || mayBe(i, id, self) : kinds[i].calls.isLatest(id))) {
                HandleSpace.closeUnrecorded(kinds[i]);
                return;
            }
        }
        for (int i = 0; frees && i < kinds.length; i++) {
            kinds[i].calls.countClose();
        }
    }

    /** Whether a handle without a record may be of the kind with this index. */
    protected boolean mayBe(int kind, long id, Object self) {
        return byClass == null || self == null || byClass.get(self.getClass()) == kind;
    }

    private int indexOf(Kind kind) {
        int index = kinds.length - 1;
        while (index >= 0 && kinds[index] != kind) {
            index--;
        }
        return index;
    }

    /** Takes the stacks of this call, as a close of the kind with this index. */
    protected final CallSampler closer(int kind) {
        return closers[kind] != null ? closers[kind] : makeCloser(kind);
    }

    @DontInline
    private CallSampler makeCloser(int kind) {
        closers[kind] = binding.context.ledger().closer(kinds[kind], method.type(), method.name());
        return closers[kind];
    }

    /** Records that the library has refused this call. {@code handle} is null if it has no record. */
    protected final void misuse(Kind kind, Handle handle, String problem) {
        binding.misuses.refusedClose(method, kind, problem, handle);
    }

    @Override
    public void missed(int calls) {
        for (Kind kind : kinds) {
            kind.missedCloses += calls;
        }
    }
}
