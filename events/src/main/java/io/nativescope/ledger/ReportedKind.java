package io.nativescope.ledger;

import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.ledger.tables.HandleTable;
import io.nativescope.terms.KindTraits;
import java.util.List;

/** A kind whose handles a library reports through the API. It enters the ledger at its first open. */
public final class ReportedKind {
    private final Ledger ledger;
    private final String library;
    private final String name;
    private final String noun;
    private final String advice;
    private Opener opener;

    /** Null until the first open. Writing it publishes the opener. */
    private volatile HandleTable table;

    /** {@code library} is the name of one of the library's classes. */
    public ReportedKind(Ledger ledger, String library, String name, String noun, String advice) {
        this.ledger = ledger;
        this.library = library;
        this.name = name;
        this.noun = noun;
        this.advice = advice;
    }

    public void opened(long handle, String label, long bytes) {
        HandleTable known = table;
        (known != null ? known : register()).open(handle, opener, label, null, bytes);
    }

    public void closed(long handle) {
        HandleTable known = table;
        try {
            if (known != null && !known.close(handle)) {
                known.closeUntracked(handle);
            }
        } catch (VirtualMachineError exhausted) {
            // A missed close would look like a leak for ever.
            forget();
        }
    }

    /** Forgets every live handle. */
    public void forget() {
        if (table != null) {
            table.clear();
        }
    }

    private synchronized HandleTable register() {
        if (table == null) {
            Kind kind = ledger.kind(name, noun, advice, KindTraits.HANDLE);
            ledger.sites()
                    .addLibrary(
                            List.of(library.substring(0, Math.max(0, library.lastIndexOf('.')))), List.of(name), true);
            ledger.coverage().set(name.substring(0, name.indexOf('.')), Coverage.Status.WATCHED, "");
            opener = ledger.opener(kind, library, "open");
            table = ledger.table(kind);
        }
        return table;
    }
}
