package io.nativescope.library.hdf5;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.Binding;
import io.nativescope.binding.Close;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.misuse.Misuses;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Target;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;

/**
 * What HDF5 does to ids beyond opening and closing them one by one.
 *
 * <p>Hooks run outside the library's lock, on any number of threads at once.
 */
final class Hdf5Binding extends Binding {
    /** By the type number in an id's top byte. Only these five numbers are the same in every release. */
    private static final List<String> TYPES =
            List.of("", "hdf5.file", "hdf5.group", "hdf5.datatype", "hdf5.dataspace", "hdf5.dataset");

    private static final List<String> IN_A_FILE =
            List.of("hdf5.group", "hdf5.dataset", "hdf5.datatype", "hdf5.attribute");

    /** Asking about this many ids costs no more than asking how a file closes. */
    private static final int FEW = 8;

    private final WeakReference<ClassLoader> loader;
    private final HandleTable files = table("hdf5.file");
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

    private final FreeLists freeLists;

    Hdf5Binding(Probe probe, AgentContext context, ClassLoader loader) {
        super(probe, context);
        this.loader = new WeakReference<>(loader);
        mayCloseStrongly = context.attached();
        audit = context.attached() ? new IdAudit(tables()) : null;
        freeLists = new FreeLists(context);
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

    private final class OpenId extends Open {
        private final int[] kindByType = new int[TYPES.size()];
        private final int typeShift;
        private final boolean mayAsk;
        private final LongPredicate isValid = id -> library(method).isValid(id);

        OpenId(Statement statement, Target method) {
            super(statement, method);
            Arrays.setAll(kindByType, type -> statement.kinds().indexOf(TYPES.get(type)));
            typeShift = method.result().getSize() == 2 ? 56 : 24;
            // The functions for errors leave the error stack for the program to read.
            mayAsk = !method.name().startsWith("H5E");
        }

        @Override
        @ForceInline
        public void read(long number, Object object, Object name, Object owner, long size) {
            if ((audit != null || freeLists.areDueToEnd()) && mayAsk && number > 0) {
                askLibrary();
            }
            super.read(number, object, name, owner, size);
        }

        @DontInline
        private void askLibrary() {
            if (audit != null) {
                audit.takeTurn(isValid);
            }
            if (freeLists.areDueToEnd()) {
                freeLists.ended();
                library(method).stopKeepingFreeLists();
            }
        }

        @Override
        @ForceInline
        protected int kindOf(long id) {
            if (id <= 0 || kinds.length == 1) {
                return id <= 0 ? -1 : 0;
            }
            return id >>> typeShift < kindByType.length ? kindByType[(int) (id >>> typeShift)] : -1;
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
        public void called(long id, Object object, Object name) {
            if (id <= 0) {
                return;
            }
            super.called(id, object, name);
            if (takesFiles || endsMessages || anyDoubted) {
                endOthers(id);
            }
        }

        /** Ends the ids that this close may have taken with it. */
        @DontInline
        private void endOthers(long id) {
            if (takesFiles && mayCloseStrongly && (kinds.length == 1 || files.spans(id)) && !closingWeakly.remove(id)) {
                int origin = origin(0);
                IN_A_FILE.forEach(kind -> table(kind).keepOnly(each -> hasSurvived(each, table(kind), origin)));
            }
            if (endsMessages && table("hdf5.error-class").spans(id)) {
                table("hdf5.error-message").keepOnly(library(method)::isValid);
            }
            if (anyDoubted) {
                settleDoubts();
            }
        }

        private boolean hasSurvived(long id, HandleTable table, int origin) {
            boolean valid = library(method).isValid(id);
            if (!valid) {
                lifetimes.endedWithAnother(id, table.kind(), origin);
            }
            return valid;
        }

        /** Asking HDF5 now would clear its error stack, which the exception reads lazily. */
        @Override
        public void threw(long id, Object object) {
            closingWeakly.remove(id);
            for (HandleTable table : tables()) {
                if (table.contains(id)) {
                    if (Arrays.asList(kinds).contains(table)) {
                        doubted.add(id);
                        anyDoubted = true;
                    } else {
                        misuse(table, id, "closed by the wrong function");
                    }
                    return;
                }
            }
            for (HandleTable table : tables()) {
                if (table.spans(id) && !table.isOverflowing()) {
                    misuse(table, id, Misuses.CLOSED_TWICE);
                    return;
                }
            }
        }

        private void settleDoubts() {
            anyDoubted = false;
            for (long id : doubted) {
                if (doubted.remove(id) && !library(method).isValid(id)) {
                    tables().forEach(table -> table.end(id));
                }
            }
        }
    }

    private final class Watch extends Call {
        Watch(Statement statement, Target method) {
            super(statement, method);
        }

        @Override
        public void called(long number, Object object, Object name) {
            switch (method.name()) {
                case "H5close" -> {
                    tables().forEach(HandleTable::clear);
                    doubted.clear();
                    lifetimes.forget();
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
                    && files.contains(file)
                    && objectsInFiles() > FEW
                    && library(method).closesWeakly(file)) {
                closingWeakly.add(file);
            }
        }

        private long objectsInFiles() {
            long live = 0;
            for (String kind : IN_A_FILE) {
                live += table(kind).live();
            }
            return live;
        }
    }

    private Hdf5Library library(Target method) {
        if (library == null) {
            library = new Hdf5Library(loader, method.type());
        }
        return library;
    }
}
