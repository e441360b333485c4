package io.nativescope.ledger;

import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.terms.KindTraits;
import java.util.List;

/** A kind whose handles a library reports through the API. It enters the ledger at its first call. All of one name are one kind. */
public final class ReportedKind {
    private final Ledger ledger;
    private final String library;
    private final String name;
    private final String noun;
    private final String advice;
    private CallSampler opener;
    private Kind[] kinds;

    /** Null until the first call. Writing it publishes the two above. */
    private volatile HandleSpace space;

    /** {@code library} is the name of one of the library's classes. */
    public ReportedKind(Ledger ledger, String library, String name, String noun, String advice) {
        this.ledger = ledger;
        this.library = library;
        this.name = name;
        this.noun = noun;
        this.advice = advice;
    }

    public void opened(long id, String label, long bytes) {
        HandleSpace known = space != null ? space : register();
        Handle handle = known.open(id, null, opener, false);
        if (HandleSpace.isNew(handle)) {
            known.describe(handle, label, bytes);
        }
    }

    public void closed(long id) {
        HandleSpace known = space != null ? space : register();
        try {
            Handle handle = known.findLive(id, null, kinds);
            if (handle != null) {
                known.release(handle, false);
            } else {
                HandleSpace.closeUnrecorded(kinds[0]);
            }
        } catch (VirtualMachineError exhausted) {
            kinds[0].missedCloses++;
        }
    }

    /** Forgets every live handle. */
    public void forget() {
        if (space != null) {
            space.live().forEach(handle -> space.end(handle, false));
        }
    }

    private synchronized HandleSpace register() {
        if (space == null) {
            kinds = new Kind[] {ledger.kind(name, noun, advice, KindTraits.HANDLE)};
            ledger.sites.libraries.add(
                    List.of(library.substring(0, Math.max(0, library.lastIndexOf('.')))), List.of(name));
            ledger.coverage.set(name.substring(0, name.indexOf('.')), Status.WATCHED, "");
            opener = ledger.opener(kinds[0], library, "open");
            space = ledger.space(name);
        }
        return space;
    }
}
