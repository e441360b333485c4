package io.nativescope.binding;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.table.CallsUnderWay;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.misuse.Misuses;
import io.nativescope.misuse.OwnerField;
import io.nativescope.options.Options;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Target;
import io.nativescope.terms.KindTraits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One loaded copy of a library: its handles, and what its calls do to them. Subclasses add what a probe cannot say. */
public class Binding {
    /** What holds for one of the library's kinds. Weaving sets it, before the method that needs it can run. */
    static final class KindState {
        final Kind kind;

        /** Whether its uses after close are looked for. */
        boolean isChecked;

        /** Whether some check knows a handle only by its number. */
        boolean isCheckedByNumber;

        /** Whether the probe can tell who uses its handles. */
        boolean isTouched;

        volatile boolean isBlind;

        KindState(Kind kind) {
            this.kind = kind;
        }
    }

    /** A handle that must not be closed before its holder. */
    record Hold(Handle held, Handle holder) {}

    final Probe probe;
    final AgentContext context;
    final Misuses misuses;

    @Stable
    protected final HandleSpace space;

    /** All that the probe describes. */
    protected final Kind[] kinds;

    /** Null until a use is woven. */
    @Stable
    CallsUnderWay calls;

    /** Whether any object that is a checked handle, or owns one, lacks an {@link OwnerField}. */
    boolean hasOwnersWithoutField;

    /** The classes with a method that closes the handle of its own object. */
    final Set<String> closingOwners = ConcurrentHashMap.newKeySet();

    /** By the id of the handle that is held, until that is closed. Of several holders it has the oldest that is open. */
    final Map<Long, Hold> holds = new ConcurrentHashMap<>();

    private final Map<String, KindState> states = new LinkedHashMap<>();

    protected Binding(Probe probe, AgentContext context) {
        this.probe = probe;
        this.context = context;
        space = context.ledger().space();
        misuses = new Misuses(
                context.ledger(),
                context.flusher(),
                useAfterClose() == Options.UseAfterClose.THROW,
                Semantics.of(probe).hasCheckedIds());
        for (Probe.Described kind : probe.kinds()) {
            KindTraits traits = Semantics.of(probe).traits(kind);
            states.put(
                    kind.name(), new KindState(context.ledger().kind(kind.name(), kind.noun(), kind.advice(), traits)));
        }
        kinds = states.values().stream().map(state -> state.kind).toArray(Kind[]::new);
        for (Statement statement : probe.statements()) {
            if (useAfterClose() != Options.UseAfterClose.OFF && statement.isForChecks()) {
                check(statement.kinds(), false);
            }
            if (statement.verb() == Probe.Verb.TOUCH) {
                statement.kinds().forEach(kind -> state(kind).isTouched = true);
            }
        }
    }

    protected Call hook(Statement statement, Target method) {
        return switch (statement.verb()) {
            case OPEN, SHARE -> new Open(this, statement, method);
            case RETAIN, OWN, DONE, COPY -> new Update(this, statement, method);
            case CLOSE -> new Close(this, statement, method);
            case PASS -> new Pass(this, statement, method);
            case WATCH, BEFORE, REQUIRES, IGNORE, USE, DEPENDS, HOLDS, END, TOUCH, RECEIVE ->
                throw new IllegalArgumentException("'watch' needs built-in semantics");
        };
    }

    final Options.UseAfterClose useAfterClose() {
        return context.options().useAfterClose();
    }

    final KindState state(String kind) {
        return states.get(kind);
    }

    protected final Kind kind(String name) {
        return state(name).kind;
    }

    final void check(List<String> names, boolean byNumber) {
        for (String name : names) {
            state(name).isChecked = true;
            state(name).isCheckedByNumber |= byNumber;
        }
    }

    /** Lets the checks find a handle through the object that owns it, for as long as that lives. */
    @ForceInline
    final void attach(Handle handle, Object owner, OwnerField.Access field) {
        boolean isByNumber = handle.isCounted() && !handle.isObject();
        if (!field.set(owner, handle)) {
            hasOwnersWithoutField = true;
            handle.site.stackless.isAlwaysRecorded = true;
            if (isByNumber) {
                space.rememberOwner(owner, handle);
            }
        } else if (isByNumber && !closesItsOwn(owner.getClass())) {
            // Its close knows only its number, which leads to no record but one in the table.
            handle.site.stackless.isAlwaysRecorded = true;
        }
    }

    @DontInline
    private boolean closesItsOwn(Class<?> owner) {
        return owner != null && (closingOwners.contains(owner.getName()) || closesItsOwn(owner.getSuperclass()));
    }

    /** Stops counting a kind whose closes cannot all be seen, since each of those would look like a leak. */
    final void giveUp(String kind, String reason) {
        if (!state(kind).isBlind) {
            state(kind).isBlind = true;
            space.live().stream()
                    .filter(handle -> handle.kind == kind(kind))
                    .forEach(handle -> space.end(handle, false));
            context.ledger().coverage.set(kind, Status.NOT_WATCHED, reason);
        }
    }

    /** Whether a number that was closed is known not to have been given out again. {@code method} is about to get it. */
    protected boolean isSurelyClosed(long id, Target method) {
        return seesEveryOpen();
    }

    final boolean seesEveryOpen() {
        for (KindState state : states.values()) {
            if (state.isBlind) {
                return false;
            }
        }
        return true;
    }

    /** The library has refused a call on a number that has no record. */
    protected void refusedUnknown(long id) {}
}
