package io.nativescope.library.hdf5;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.binding.Call;
import io.nativescope.binding.Close;
import io.nativescope.binding.Open;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.table.Handle;
import io.nativescope.misuse.Misuses;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Target;
import io.nativescope.terms.Mode;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * What HDF5 does to ids beyond opening and closing them one by one.
 *
 * <p>Hooks run outside the library's lock, on any number of threads at once.
 */
final class Hdf5Binding extends Binding {
    /** By the type number in an id's top byte. Only these five numbers are the same in every release. */
    private static final List<String> TYPES =
            List.of("", "hdf5.file", "hdf5.group", "hdf5.datatype", "hdf5.dataspace", "hdf5.dataset");

    private static final int FILE = 1;
    private static final List<String> IN_A_FILE =
            List.of("hdf5.group", "hdf5.dataset", "hdf5.datatype", "hdf5.attribute");

    /** Asking about this many ids costs no more than asking how a file closes. */
    private static final int FEW = 8;

    private final WeakReference<ClassLoader> loader;

    /** The lowest and the highest id of each kind that has had a record. HDF5 counts ids up, so those between were once open. */
    private final Map<Kind, long[]> ranges = new HashMap<>();

    private volatile Hdf5Library library;

    /** Whether any file may close its objects with it. After an attach, that cannot be ruled out. */
    private volatile boolean mayCloseStrongly;

    /** The files that are being closed, and are known to leave their objects open. */
    private final Set<Long> closingWeakly = ConcurrentHashMap.newKeySet();

    /** The ids whose close failed. HDF5 may have ended them all the same. */
    private final Set<Long> doubted = ConcurrentHashMap.newKeySet();

    private volatile boolean anyDoubted;

    /** Null unless the agent was attached. */
    private final IdAudit audit;

    /**
     * HDF5 keeps freed memory in lists. A leaking call takes its memory from there, and an innocent call must then ask malloc for
     * more. So the lists are switched off when this is set: at once in check mode, and otherwise when HDF5's memory keeps rising.
     */
    private volatile AtomicBoolean freeListsMustEnd;

    Hdf5Binding(Probe probe, AgentContext context, ClassLoader loader) {
        super(probe, context);
        this.loader = new WeakReference<>(loader);
        mayCloseStrongly = context.attached();
        audit = context.attached() ? new IdAudit(space) : null;
        boolean watchesBlocks = context.options().malloc() && context.options().jni();
        freeListsMustEnd = watchesBlocks && context.ledger().mode != Mode.CHECK
                ? context.ledger().libraries.keepsRising("hdf5")
                : new AtomicBoolean(watchesBlocks);
        Stream.of(kinds).forEach(kind -> ranges.put(kind, new long[] {Long.MAX_VALUE, 0}));
    }

    @Override
    protected Call hook(Statement statement, Target method) {
        return switch (statement.verb()) {
            case OPEN, SHARE -> new OpenId(statement, method);
            case CLOSE -> new CloseId(statement, method);
            case WATCH, BEFORE -> new Watch(statement, method);
            default -> super.hook(statement, method);
        };
    }

    /** HDF5 1.8 gives ids out again. */
    @Override
    protected boolean isSurelyClosed(long id, Target method) {
        return !library(method).isValid(id);
    }

    /** The id may be a closed one that was not sampled. Its kind is followed closely from now on, so that the next is sure. */
    @Override
    protected void refusedUnknown(long id) {
        for (Kind kind : kinds) {
            if (kind.calls.isUsed() && typeOf(id) == typeOf(ranges.get(kind)[1])) {
                kind.markMisused();
            }
        }
    }

    /** The old binding's ids are ints. */
    private static long typeOf(long id) {
        return id >>> (id > Integer.MAX_VALUE ? 56 : 24);
    }

    private boolean wasOnceOpen(Kind kind, long id) {
        return ranges.get(kind)[0] <= id && id <= ranges.get(kind)[1];
    }

    private long liveOf(List<String> names) {
        long live = 0;
        for (String name : names) {
            live += kind(name).live();
        }
        return live;
    }

    private final class OpenId extends Open {
        private final int[] kindByType = new int[TYPES.size()];
        private final boolean mayAsk;
        private final LongPredicate isValid = id -> library(method).isValid(id);

        OpenId(Statement statement, Target method) {
            super(Hdf5Binding.this, statement, method);
            Arrays.setAll(kindByType, type -> statement.kinds().indexOf(TYPES.get(type)));
            // The functions for errors leave the error stack for the program to read.
            mayAsk = !method.name().startsWith("H5E");
        }

        @Override
        @ForceInline
        protected void act(long id, Object object, Object name, Object owner, long size, Object sized) {
            if ((audit != null || freeListsMustEnd.get()) && mayAsk && id > 0) {
                askLibrary();
            }
            super.act(id, object, name, owner, size, sized);
        }

        @Override
        protected void describe(Handle handle, Object name, Object owner, long size, Object sized) {
            handle.mayBeShared = statement.verb() == Probe.Verb.SHARE && handle.kind.calls.isUsed();
            long[] range = ranges.get(handle.kind);
            range[0] = Math.min(range[0], handle.id());
            range[1] = Math.max(range[1], handle.id());
            super.describe(handle, name, owner, size, sized);
        }

        @DontInline
        private void askLibrary() {
            if (audit != null) {
                audit.takeTurn(isValid);
            }
            if (freeListsMustEnd.get()) {
                freeListsMustEnd = new AtomicBoolean();
                library(method).stopKeepingFreeLists();
            }
        }

        @Override
        @ForceInline
        protected int kindOf(long id) {
            if (id <= 0 || kinds.length == 1) {
                return id <= 0 ? -1 : 0;
            }
            return typeOf(id) < kindByType.length ? kindByType[(int) typeOf(id)] : -1;
        }
    }

    private final class CloseId extends Close {
        private final boolean takesFiles;
        private final boolean endsMessages;

        CloseId(Statement statement, Target method) {
            super(Hdf5Binding.this, statement, method);
            takesFiles = statement.kinds().contains("hdf5.file");
            endsMessages = statement.kinds().contains("hdf5.error-class");
        }

        @Override
        @ForceInline
        protected void act(long id, Object object, Object name, Object owner, long size, Object sized) {
            if (id <= 0) {
                return;
            }
            super.act(id, object, name, owner, size, sized);
            if (takesFiles || endsMessages || anyDoubted) {
                endOthers(id);
            }
        }

        @Override
        protected boolean mayBe(int kind, long id, Object self) {
            return typeOf(id) == typeOf(ranges.get(kinds[kind])[1]);
        }

        /** Ends the ids that this close may have taken with it. */
        @DontInline
        private void endOthers(long id) {
            if (takesFiles && mayCloseStrongly && typeOf(id) == FILE && !closingWeakly.remove(id)) {
                endInvalid(IN_A_FILE);
            }
            if (endsMessages && wasOnceOpen(kind("hdf5.error-class"), id)) {
                endInvalid(List.of("hdf5.error-message"));
            }
            if (anyDoubted) {
                settleDoubts();
            }
        }

        private void endInvalid(List<String> names) {
            Site site = null;
            for (Handle handle : liveOf(names) == 0 ? List.<Handle>of() : space.live()) {
                if (names.contains(handle.kind.name) && !library(method).isValid(handle.id())) {
                    site = site != null ? site : closer(0).sample();
                    space.end(handle, true);
                    handle.close(site);
                }
            }
        }

        /** Asking HDF5 now would clear its error stack, which the exception reads lazily. */
        @Override
        public void threw(long id, Object object) {
            closingWeakly.remove(id);
            Handle handle = space.find(id, null, Hdf5Binding.this.kinds);
            if (handle == null) {
                refusedUnknown(id);
                for (Kind kind : Hdf5Binding.this.kinds) {
                    if (wasOnceOpen(kind, id) && !kind.calls.isUsed()) {
                        misuse(kind, null, Misuses.CLOSED_TWICE);
                        return;
                    }
                }
            } else if (!handle.isCounted()) {
                misuse(handle.kind, handle, Misuses.CLOSED_TWICE);
            } else if (Arrays.asList(kinds).contains(handle.kind)) {
                doubted.add(id);
                anyDoubted = true;
            } else {
                misuse(handle.kind, handle, "closed by the wrong function");
            }
        }

        private void settleDoubts() {
            anyDoubted = false;
            for (long id : doubted) {
                Handle handle = space.findLive(id, null, Hdf5Binding.this.kinds);
                if (doubted.remove(id) && handle != null && !library(method).isValid(id)) {
                    space.end(handle, false);
                }
            }
        }
    }

    private final class Watch extends Call {
        Watch(Statement statement, Target method) {
            super(Hdf5Binding.this, statement, method);
        }

        @Override
        protected void act(long number, Object object, Object name, Object owner, long size, Object sized) {
            switch (method.name()) {
                case "H5close" -> {
                    space.live().forEach(handle -> space.end(handle, false));
                    space.forgetClosed();
                    ranges.values().forEach(range -> range[0] = Long.MAX_VALUE);
                    ranges.values().forEach(range -> range[1] = 0);
                    doubted.clear();
                }
                case "H5Fclose" -> beforeFileClose(number);
                default -> {
                    if (number == Hdf5Library.CLOSE_STRONG) {
                        mayCloseStrongly = true;
                    }
                }
            }
        }

        /** Afterwards the file can no longer be asked, and every open object would have to be. */
        private void beforeFileClose(long file) {
            if (mayCloseStrongly
                    && space.findLive(file, null, Hdf5Binding.this.kinds) != null
                    && liveOf(IN_A_FILE) > FEW
                    && library(method).closesWeakly(file)) {
                closingWeakly.add(file);
            }
        }
    }

    private Hdf5Library library(Target method) {
        if (library == null) {
            library = new Hdf5Library(loader, method.type());
        }
        return library;
    }
}
