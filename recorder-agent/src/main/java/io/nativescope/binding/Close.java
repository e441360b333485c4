package io.nativescope.binding;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.lives.Life;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.ledger.tables.ObjectTable;
import io.nativescope.misuse.Lives;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;

/** The hook of a call that ends a handle, or passes it on. Its detail is the method's {@code this}, which may be the owner. */
public class Close extends Binding.Call {
    private final Binding binding;
    private final boolean frees;

    /** Each is made when its kind is first closed while it is checked. Two threads may make the same one. */
    @Stable
    private final Opener[] closers;

    public Close(Binding binding, Probe.Statement statement, Target method) {
        binding.super(statement, method);
        this.binding = binding;
        frees = statement.verb() == Probe.Verb.CLOSE;
        closers = new Opener[kinds.length];
    }

    @Override
    @ForceInline
    public void called(long id, Object object, Object self) {
        for (int i = 0; object == null && i < kinds.length; i++) {
            if (kinds[i].closeInFront(id)) {
                // A handle in a front slot has no stack.
                if (checked[i].wantsEvery(kinds[i].kind())) {
                    ended(i, id, self);
                }
                return;
            }
        }
        if (object == null || object instanceof long[] || object instanceof int[]) {
            closeIds(id, object, self);
            return;
        }
        ObjectTable[] tables = objects();
        for (int i = 0; i < tables.length; i++) {
            if (tables[i].close(object) && frees && checked[i].isOn) {
                endLife(i, lives.lives.of(object));
            }
        }
    }

    @DontInline
    private void closeIds(long id, Object object, Object self) {
        if (object instanceof long[] ids) {
            for (long each : ids) {
                close(each, null);
            }
        } else if (object instanceof int[] ids) {
            for (int each : ids) {
                close(each, null);
            }
        } else {
            close(id, self);
        }
    }

    private void close(long id, Object self) {
        for (int i = 0; i < kinds.length; i++) {
            int left = kinds[i].release(id);
            if (left == 0) {
                ended(i, id, self);
            }
            if (left >= 0) {
                return;
            }
        }
        endUnknown(id, self);
        for (HandleTable table : kinds) {
            if (table.closeUntracked(id)) {
                return;
            }
        }
        // Its kind is not known, so it may be any of these.
        for (int i = 0; frees && id != 0 && i < kinds.length; i++) {
            kinds[i].kind().countUnseenClose();
        }
    }

    /** A handle of the kind with this index has lost its last reference. */
    @ForceInline
    final void ended(int kind, long id, Object self) {
        if (checked[kind].isOn && frees) {
            endLife(kind, lives.lives.closing(id, kinds[kind].kind(), self));
        } else if (checked[kind].isOn) {
            lives.lives.passed(id, kinds[kind].kind());
        }
    }

    /** The ledger may have had no room for a handle whose life is known all the same. */
    private void endUnknown(long id, Object self) {
        Life life = lives.lives == null ? null : lives.lives.of(id, self);
        for (int i = 0; life != null && i < kinds.length; i++) {
            if (kinds[i].kind() == life.kind() && !(frees && life.isClosed())) {
                ended(i, id, self);
            }
        }
    }

    @ForceInline
    private void endLife(int kind, Life life) {
        if (life != null) {
            life.close(life.isOpen() ? origin(kind) : Lives.UNSEEN);
        }
    }

    /** The origin of this call, as a close of the kind with this index. */
    @ForceInline
    protected final int origin(int kind) {
        return (closers[kind] != null ? closers[kind] : makeCloser(kind)).origin();
    }

    @DontInline
    private Opener makeCloser(int kind) {
        closers[kind] = binding.closer(kinds[kind].kind(), method);
        return closers[kind];
    }

    /** Records that the library has refused this call, as a misuse of a handle of the table's kind. */
    protected final void misuse(HandleTable table, long id, String problem) {
        lives.misuses.refusedClose(
                method, table.kind(), problem, lives.lives == null ? null : lives.lives.of(id, null));
    }
}
