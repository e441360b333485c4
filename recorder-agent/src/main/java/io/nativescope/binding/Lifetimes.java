package io.nativescope.binding;

import io.nativescope.bridge.Refusal;
import io.nativescope.isolation.Classes;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.Story;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.lives.CallsUnderWay;
import io.nativescope.ledger.lives.Life;
import io.nativescope.ledger.lives.LifeTable;
import io.nativescope.misuse.Lives;
import io.nativescope.misuse.Misuses;
import io.nativescope.options.Options;
import io.nativescope.probe.Probe;
import io.nativescope.terms.Mode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One copy of a library's checks for uses after close: which kinds have them, and what opens and closes tell them. */
public final class Lifetimes {
    /** What is checked of one kind. Weaving switches it on, before the method that needs it can run. */
    static final class Checked {
        boolean isOn;

        /** Whether some call knows the handle only by its number. */
        boolean byNumber;

        /** Set for a library that refuses closed ids itself. A missed use is no crash there, so speed comes first. */
        boolean isOnBudget;

        /** Whether a handle with no stack needs a life. */
        @ForceInline
        boolean wantsEvery(Kind kind) {
            return isOn && (!isOnBudget || kind.wasMisused());
        }
    }

    final Misuses misuses;
    final boolean isEnabled;

    /** Null until a kind is checked. */
    @Stable
    Lives lives;

    /** Null until a use is woven. */
    @Stable
    CallsUnderWay calls;

    private final Map<String, Checked> kinds = new HashMap<>();

    Lifetimes(Probe probe, AgentContext context) {
        Options.UseAfterClose choice = context.options().useAfterClose();
        isEnabled = choice != Options.UseAfterClose.OFF;
        misuses = new Misuses(context.ledger(), context.flusher(), choice == Options.UseAfterClose.THROW);
        probe.kinds().forEach(kind -> kinds.put(kind.name(), new Checked()));
        for (Checked each : kinds.values()) {
            each.isOnBudget = choice == Options.UseAfterClose.REPORT
                    && context.ledger().mode() != Mode.CHECK
                    && Semantics.of(probe).hasCheckedIds();
        }
        for (Probe.Statement statement : probe.statements()) {
            if (isEnabled
                    && (statement.verb().isCheck()
                            || !statement.checks().parent().isNone())) {
                check(statement.kinds(), false);
            }
        }
    }

    Checked of(String kind) {
        return kinds.get(kind);
    }

    void check(List<String> names, boolean byNumber) {
        if (lives == null) {
            Classes.initialise(Lives.class, Life.class, LifeTable.class, Story.class, Refusal.class, Misuses.class);
            lives = new Lives();
        }
        for (String name : names) {
            of(name).isOn = true;
            of(name).byNumber |= byNumber;
        }
    }

    void watchCalls() {
        if (calls == null) {
            calls = new CallsUnderWay();
        }
    }

    /** Notes a handle that the library has ended along with another, by this closer. */
    public void endedWithAnother(long id, Kind kind, int origin) {
        if (of(kind.name()).isOn) {
            lives.closing(id, kind, null).close(origin);
        }
    }

    /** The library has ended all its handles, or a call has been missed. */
    public void forget() {
        if (lives != null) {
            lives.forgetNumbers();
        }
    }
}
