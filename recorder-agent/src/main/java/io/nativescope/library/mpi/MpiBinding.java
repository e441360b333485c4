package io.nativescope.library.mpi;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.tables.ObjectTable;
import io.nativescope.misuse.Lives;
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

    /** The origins of those that have not been used. An {@code Op} equals only itself. */
    private final Map<Object, Integer> unused = Collections.synchronizedMap(new WeakHashMap<>());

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
            super(statement, method);
        }

        @Override
        protected int open(ObjectTable table, Object op, Opener opener, Object label, long size) {
            int origin = opener.origin();
            unused.put(op, origin);
            hasMadeOps = true;
            return origin;
        }
    }

    private final class UseOp extends Open {
        UseOp(Statement statement, Target method) {
            super(statement, method);
        }

        @Override
        protected int open(ObjectTable table, Object op, Opener opener, Object label, long size) {
            Integer origin = hasMadeOps ? unused.remove(op) : null;
            if (origin != null) {
                table.open(op, origin, label, size);
            }
            return origin != null ? origin : Lives.UNSEEN;
        }
    }
}
