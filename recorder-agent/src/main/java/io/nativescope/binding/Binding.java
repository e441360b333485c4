package io.nativescope.binding;

import io.nativescope.bridge.Hook;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.lives.Life;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.sites.Origin;
import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.ledger.tables.ObjectTable;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Target;
import io.nativescope.terms.KindTraits;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One loaded copy of a library: its tables, and what its calls do to them. Subclasses add what a probe cannot say. */
public class Binding {
    private final Probe probe;
    private final Ledger ledger;
    private final AgentErrors errors;
    private final Map<String, HandleTable> tables = new LinkedHashMap<>();
    private final Map<String, ObjectTable> objectTables = new ConcurrentHashMap<>();
    private final Set<Kind> blind = ConcurrentHashMap.newKeySet();
    private volatile boolean anyBlind;

    protected final Lifetimes lifetimes;

    protected Binding(Probe probe, AgentContext context) {
        this.probe = probe;
        ledger = context.ledger();
        errors = context.errors();
        lifetimes = new Lifetimes(probe, context);
        for (Probe.Described kind : probe.kinds()) {
            KindTraits traits = Semantics.of(probe).traits(kind);
            tables.put(kind.name(), ledger.table(ledger.kind(kind.name(), kind.noun(), kind.advice(), traits)));
        }
    }

    /** One woven method, with the tables of the kinds that its rule names. */
    protected abstract class Call implements Hook {
        protected final Target method;

        @Stable
        protected final HandleTable[] kinds;

        @Stable
        final Lifetimes.Checked[] checked;

        @Stable
        final Lifetimes lives = lifetimes;

        private final int line;

        /** Two threads may make it at once, with the same tables. */
        @Stable
        private volatile ObjectTable[] objects;

        protected Call(Statement statement, Target method) {
            this.method = method;
            line = statement.line();
            kinds = new HandleTable[statement.kinds().size()];
            Arrays.setAll(kinds, i -> table(statement.kinds().get(i)));
            checked = statement.kinds().stream().map(lifetimes::of).toArray(Lifetimes.Checked[]::new);
        }

        /** The same kinds' tables for handles that are objects. */
        @ForceInline
        protected final ObjectTable[] objects() {
            return objects != null ? objects : makeObjectTables();
        }

        @DontInline
        private ObjectTable[] makeObjectTables() {
            ObjectTable[] made = new ObjectTable[kinds.length];
            for (int i = 0; i < made.length; i++) {
                made[i] = objectTable(kinds[i].kind());
            }
            objects = made;
            return made;
        }

        /** Whether the call can change nothing just now, so that its values need not be worked out. */
        boolean isIdle() {
            return false;
        }

        /** Takes the values that a {@link ValueReader} has worked out. */
        public void read(long number, Object object, Object name, Object owner, long size) {
            called(number, object, name);
        }

        /** A missed close would look like a leak for ever, so nothing that was open before it is held against anyone. */
        @Override
        public void failed(Throwable error) {
            for (HandleTable table : kinds) {
                forget(table.kind());
            }
            report(error);
        }

        final void report(Throwable error) {
            if (error instanceof FieldPath.Missing) {
                for (HandleTable table : kinds) {
                    giveUp(table.kind().name(), probe.source() + ':' + line + ": " + error.getMessage());
                }
            } else {
                Binding.this.report(error);
            }
        }
    }

    final void report(Throwable error) {
        errors.report(probe.title(), error);
    }

    /** An opener. Its handle may also be an array that the call has filled with ids. */
    protected class Open extends Call {
        @Stable
        private final Opener[] openers;

        private final boolean shares;
        private final boolean anyNumber;
        private final Exemption unless;

        @Stable
        private final KindByClass byClass;

        public Open(Statement statement, Target method) {
            super(statement, method);
            shares = statement.verb() == Probe.Verb.SHARE;
            anyNumber = statement.fails() != null && statement.handle().operand() instanceof Operand.Result;
            unless = statement.unless().isEmpty() ? null : new Exemption(statement.unless());
            byClass = kinds.length > 1 && probe.semantics().isEmpty() ? new KindByClass(probe, statement) : null;
            openers = new Opener[kinds.length];
            Arrays.setAll(openers, i -> ledger.opener(kinds[i].kind(), method.type(), method.name()));
        }

        @Override
        @ForceInline
        public void called(long number, Object object, Object name) {
            read(number, object, name, null, 0);
        }

        @Override
        @ForceInline
        public void read(long number, Object object, Object name, Object owner, long size) {
            Object label = name == null ? null : ValueReader.label(name);
            if (object == null) {
                open(number, label, owner, size);
            } else {
                openObject(object, label, owner, size);
            }
        }

        /** Opens an object whose size can wait. Returns its table if its stack was taken, and otherwise null. */
        @ForceInline
        final ObjectTable openUnsized(Object handle) {
            ObjectTable table = objects()[0];
            return sees(0) && Origin.isSampled(began(0, handle, table.open(handle, openers[0], null, 0)))
                    ? table
                    : null;
        }

        /** Whether {@link #openUnsized} does all that is needed. */
        final boolean isSimple() {
            return getClass() == Open.class && kinds.length == 1 && unless == null;
        }

        @DontInline
        private void openObject(Object object, Object label, Object owner, long size) {
            if (object instanceof long[] ids) {
                for (long id : ids) {
                    open(id, label, owner, size);
                }
            } else if (object instanceof int[] ids) {
                for (int id : ids) {
                    open(id, label, owner, size);
                }
            } else if (unless == null || !unless.covers(object)) {
                int kind = byClass == null ? 0 : byClass.get(object.getClass());
                if (sees(kind)) {
                    began(kind, object, open(objects()[kind], object, openers[kind], label, size));
                }
            }
        }

        /** Returns the handle's {@link Origin}. */
        protected int open(ObjectTable table, Object handle, Opener opener, Object label, long size) {
            return table.open(handle, opener, label, size);
        }

        @ForceInline
        private int began(int kind, Object handle, int origin) {
            if (checked[kind].isOn) {
                lives.lives.opened(handle, kinds[kind].kind(), origin);
            }
            return origin;
        }

        /** Returns the index in {@link #kinds} for an id, or -1 if it is no handle. */
        protected int kindOf(long id) {
            return !anyNumber && (id == 0 || id == -1) ? -1 : 0;
        }

        @ForceInline
        private void open(long id, Object label, Object owner, long size) {
            int kind = kindOf(id);
            kind = kind < 0 || byClass == null || owner == null ? kind : byClass.get(owner.getClass());
            if (sees(kind)) {
                int origin = shares
                        ? kinds[kind].share(id, openers[kind], label, owner, size)
                        : kinds[kind].open(id, openers[kind], label, owner, size);
                if (checked[kind].wantsEvery(kinds[kind].kind()) || checked[kind].isOn && Origin.isSampled(origin)) {
                    lives.lives.opened(id, kinds[kind].kind(), origin, owner, checked[kind].byNumber);
                }
            }
        }

        @ForceInline
        private boolean sees(int kind) {
            return kind >= 0 && !(anyBlind && blind.contains(kinds[kind].kind()));
        }

        /** A missed open makes no false leak. */
        @Override
        public void failed(Throwable error) {
            report(error);
        }
    }

    protected Call hook(Statement statement, Target method) {
        return switch (statement.verb()) {
            case OPEN, SHARE -> new Open(statement, method);
            case RETAIN, OWN, DONE -> new Update(this, statement, method);
            case CLOSE, PASS -> new Close(this, statement, method);
            case WATCH, BEFORE, REQUIRES, IGNORE, USE, DEPENDS, END ->
                throw new IllegalArgumentException("'watch' needs built-in semantics");
        };
    }

    /** Stops counting a kind whose closes cannot all be seen, since each of those would look like a leak. */
    final void giveUp(String kind, String reason) {
        if (blind.add(table(kind).kind())) {
            anyBlind = true;
            forget(table(kind).kind());
            ledger.coverage().set(kind, Coverage.Status.NOT_WATCHED, reason);
        }
    }

    /** Whether the library checks each id itself, and refuses one that is closed. */
    final boolean checksIds() {
        return Semantics.of(probe).hasCheckedIds();
    }

    /** Whether a number that was closed is known not to have been given out again. {@code method} is about to get it. */
    protected boolean isSurelyClosed(long id, Target method) {
        return isKnownAsClosed(id);
    }

    /** A call has failed on an id that may be a closed one. Its kind is followed closely from now on, so that the next is sure. */
    final void suspect(long id) {
        for (HandleTable table : tables()) {
            if (table.spans(id) && !table.contains(id)) {
                table.kind().markMisused();
            }
        }
    }

    final boolean isKnownAsClosed(long id) {
        for (HandleTable table : tables()) {
            if (table.contains(id) || table.isOverflowing()) {
                return false;
            }
        }
        return !anyBlind;
    }

    final boolean hasMoreReferences(Life life) {
        return table(life.kind().name()).references(life.id()) > 1;
    }

    final List<String> kindNames() {
        return List.copyOf(tables.keySet());
    }

    final Opener closer(Kind kind, Target method) {
        return ledger.closer(kind, method.type(), method.name());
    }

    private void forget(Kind kind) {
        lifetimes.forget();
        table(kind.name()).clear();
        if (objectTables.containsKey(kind.name())) {
            objectTable(kind).clear();
        }
    }

    private ObjectTable objectTable(Kind kind) {
        return objectTables.computeIfAbsent(kind.name(), name -> ledger.objectTable(kind));
    }

    protected final HandleTable table(String kind) {
        return tables.get(kind);
    }

    protected final Collection<HandleTable> tables() {
        return tables.values();
    }
}
