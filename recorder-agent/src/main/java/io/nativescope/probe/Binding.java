package io.nativescope.probe;

import io.nativescope.agent.Mishaps;
import io.nativescope.bridge.Hook;
import io.nativescope.events.HandleMisuseEvent;
import io.nativescope.ledger.HandleTable;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.ObjectTable;
import io.nativescope.ledger.Opener;
import io.nativescope.ledger.Site;
import io.nativescope.probe.Probe.Rule;
import io.nativescope.weave.Target;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One loaded copy of a library: its tables, and what its calls do to them. Subclasses add what a probe cannot say. */
public class Binding {
    private final Probe probe;
    private final Ledger ledger;
    private final Mishaps mishaps;
    private final Map<String, HandleTable> tables = new LinkedHashMap<>();

    private final Map<String, ObjectTable> objectTables = new ConcurrentHashMap<>();

    public Binding(Probe probe, Ledger ledger, Mishaps mishaps) {
        this.probe = probe;
        this.ledger = ledger;
        this.mishaps = mishaps;
        for (Probe.Described kind : probe.kinds()) {
            tables.put(kind.name(), ledger.table(ledger.kind(kind.name(), kind.noun(), kind.advice())));
        }
    }

    /** One woven method, with the tables of the kinds that its rule names. */
    protected abstract class Call implements Hook {
        protected final Target method;
        protected final HandleTable[] kinds;
        private volatile ObjectTable[] objects;

        protected Call(Rule rule, Target method) {
            this.method = method;
            kinds = new HandleTable[rule.kinds().size()];
            Arrays.setAll(kinds, i -> table(rule.kinds().get(i)));
        }

        /** The same kinds' tables for handles that are objects. */
        protected final ObjectTable[] objects() {
            if (objects == null) {
                objects = Stream.of(kinds)
                        .map(table -> objectTables.computeIfAbsent(
                                table.kind().name(), name -> ledger.objectTable(table.kind())))
                        .toArray(ObjectTable[]::new);
            }
            return objects;
        }

        /** A missed close would look like a leak for ever, so nothing that was open before it is held against anyone. */
        @Override
        public void failed(Throwable error) {
            for (HandleTable table : kinds) {
                table.clear();
            }
            if (objects != null) {
                Stream.of(objects).forEach(ObjectTable::clear);
            }
            mishaps.report(probe.title(), error);
        }
    }

    /** An opener. Its handle may also be an array that the call has filled with ids. */
    protected class Open extends Call {
        private final Opener[] openers;
        private final boolean shares;
        private final String unless;

        public Open(Rule rule, Target method) {
            super(rule, method);
            shares = rule.verb() == Probe.Verb.SHARE;
            unless = rule.unless();
            openers = new Opener[kinds.length];
            Arrays.setAll(openers, i -> ledger.opener(kinds[i].kind(), method.type(), method.name()));
        }

        @Override
        public void returned(long number, Object object, Object name) {
            if (object instanceof long[] ids) {
                Arrays.stream(ids).forEach(id -> open(id, name));
            } else if (object instanceof int[] ids) {
                Arrays.stream(ids).forEach(id -> open(id, name));
            } else if (object == null) {
                open(number, name);
            } else if (unless.isEmpty() || !isExempt(object)) {
                objects()[0].open(object, openers[0], name instanceof String text ? text : null);
            }
        }

        private boolean isExempt(Object handle) {
            try {
                return (boolean) handle.getClass().getMethod(unless).invoke(handle);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }

        /** Returns the index in {@link #kinds} for an id, or -1 if it is no handle. */
        protected int kindOf(long id) {
            return id == 0 || id == -1 ? -1 : 0;
        }

        private void open(long id, Object name) {
            int kind = kindOf(id);
            if (kind >= 0) {
                String text = name instanceof String string ? string : null;
                if (shares) {
                    kinds[kind].share(id, openers[kind], text);
                } else {
                    kinds[kind].open(id, openers[kind], text);
                }
            }
        }

        /** A missed open makes no false leak. */
        @Override
        public void failed(Throwable error) {
            mishaps.report(probe.title(), error);
        }
    }

    /** Takes one more reference. */
    protected final class Retain extends Call {
        Retain(Rule rule, Target method) {
            super(rule, method);
        }

        @Override
        public void returned(long id, Object object, Object name) {
            for (HandleTable table : kinds) {
                if (table.retain(id)) {
                    return;
                }
            }
        }
    }

    /** A closer. */
    protected class Close extends Call {
        public Close(Rule rule, Target method) {
            super(rule, method);
        }

        @Override
        public void returned(long id, Object object, Object name) {
            if (object != null) {
                for (ObjectTable table : objects()) {
                    table.close(object);
                }
                return;
            }
            for (HandleTable table : kinds) {
                if (table.close(id)) {
                    return;
                }
            }
            for (HandleTable table : kinds) {
                if (table.closeUntracked(id)) {
                    return;
                }
            }
        }

        /** Records this call as a misuse of a handle of the table's kind. */
        protected final void misuse(HandleTable table, String problem) {
            Site site =
                    ledger.opener(table.kind(), method.type(), method.name()).site();
            ledger.faults().add(HandleMisuseEvent::new, site, problem, "", 1);
        }
    }

    protected Hook hook(Rule rule, Target method) {
        return switch (rule.verb()) {
            case OPEN, SHARE -> new Open(rule, method);
            case RETAIN -> new Retain(rule, method);
            case CLOSE -> new Close(rule, method);
            case WATCH, IGNORE -> throw new IllegalArgumentException("'watch' needs built-in semantics");
        };
    }

    protected final HandleTable table(String kind) {
        return tables.get(kind);
    }

    protected final Collection<HandleTable> tables() {
        return tables.values();
    }
}
