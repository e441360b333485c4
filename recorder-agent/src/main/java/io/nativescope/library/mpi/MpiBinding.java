package io.nativescope.library.mpi;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.binding.Call;
import io.nativescope.binding.Open;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.table.Handle;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Target;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** Counts an {@code Op} from its first use, when MPI gets to know it, but at the line that made it. */
final class MpiBinding extends Binding {
    /** The method that the bindings call before each use of an {@code Op}. */
    static final String USE_OP = "setDatatype";

    /** The sites of those that have not been used. An {@code Op} equals only itself. */
    private final Map<Object, Site> unused = Collections.synchronizedMap(new WeakHashMap<>());

    /** Most programs use only MPI's own. */
    private volatile boolean hasMadeOps;

    MpiBinding(Probe probe, AgentContext context) {
        super(probe, context);
    }

    @Override
    protected Call hook(Statement statement, Target method) {
        if (statement.verb() != Probe.Verb.OPEN || !statement.kinds().contains("mpi.op")) {
            return super.hook(statement, method);
        }
        return method.name().equals(USE_OP) ? new UseOp(statement, method) : new MakeOp(statement, method);
    }

    private final class MakeOp extends Open {
        MakeOp(Statement statement, Target method) {
            super(MpiBinding.this, statement, method);
        }

        @Override
        protected void act(long id, Object op, Object name, Object owner, long size, Object sized) {
            unused.put(op, openers[0].siteOfOpen(openers[0].drawStack()));
            hasMadeOps = true;
        }
    }

    private final class UseOp extends Open {
        UseOp(Statement statement, Target method) {
            super(MpiBinding.this, statement, method);
        }

        @Override
        protected void act(long id, Object op, Object name, Object owner, long size, Object sized) {
            Site site = hasMadeOps ? unused.remove(op) : null;
            if (site != null) {
                Handle handle = new Handle(id, kinds[0], site);
                space.add(handle, op);
                space.describe(handle, null, 0);
            }
        }
    }
}
