package io.nativescope.binding;

import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Probes;
import io.nativescope.weave.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Turns a probe into a plan when the first class of its library loads, and again for each shaded copy. Until then a built-in
 * probe is not even read.
 */
public final class WaitingProbes {
    private static final long PATIENCE_MILLIS = 20_000;

    private final AgentContext context;
    private final Consumer<Plan> weaver;
    private final Worker helper;
    private final List<Waiting> waiting = new CopyOnWriteArrayList<>();

    private final class Waiting {
        /** As in {@code io/netty/}. */
        final List<String> folders = new ArrayList<>();

        final boolean relocatable;
        final String builtIn;
        /** The prefixes of the copies that have a plan. That of the original is empty. */
        final Set<String> copies = ConcurrentHashMap.newKeySet();

        Probe probe;

        Waiting(String builtIn, List<String> packages, boolean relocatable) {
            this.builtIn = builtIn;
            this.relocatable = relocatable;
            for (String name : packages) {
                folders.add(name.replace('.', '/') + '/');
            }
        }

        /** Returns the prefix of the copy that a class belongs to, or null. */
        String copyOf(String internalName) {
            for (int i = 0; i < folders.size(); i++) {
                int at = relocatable
                        ? internalName.lastIndexOf(folders.get(i))
                        : internalName.startsWith(folders.get(i)) ? 0 : -1;
                if (at == 0 || at > 0 && internalName.charAt(at - 1) == '/') {
                    return internalName.substring(0, at);
                }
            }
            return null;
        }

        /** Other threads wait here, so that none of the library's classes slips by before its plan is there. */
        synchronized void plan(String prefix) {
            try {
                probe = probe != null ? probe : Probes.builtIn(builtIn);
                Semantics semantics = Semantics.of(probe);
                if (!copies.contains(prefix) && semantics.fitsThisJvm()) {
                    Probe copy = prefix.isEmpty() ? probe : probe.relocatedTo(prefix.replace('/', '.'));
                    Plan plan = new ProbePlan(copy, context, builtIn != null || !prefix.isEmpty());
                    weaver.accept(builtIn == null ? plan : semantics.extend(plan, context));
                }
            } finally {
                copies.add(prefix);
            }
        }
    }

    public WaitingProbes(AgentContext context, Consumer<Plan> weaver, Worker helper) {
        this.context = context;
        this.weaver = weaver;
        this.helper = helper;
    }

    public void addBuiltIn() {
        for (Probes.Listed listed : Probes.LISTED) {
            Waiting probe = new Waiting(listed.name(), listed.packages(), listed.relocatable());
            if (context.options().skipped().contains(listed.name())) {
                context.ledger()
                        .coverage
                        .set(listed.name(), Status.NOT_WATCHED, "it is switched off by skip=" + listed.name());
            } else if (listed.packages().isEmpty()) {
                probe.plan("");
            } else {
                waiting.add(probe);
            }
        }
    }

    /** Adds a user's or a jar's probe. It gets its plan at once, so that the report can say if it matches nothing. */
    void add(Probe probe) {
        Waiting own = new Waiting(null, probe.packages(), probe.relocatable());
        own.probe = probe;
        own.plan("");
        if (probe.relocatable()) {
            waiting.add(own);
        }
    }

    /** Called for every class as it loads. */
    void meet(String internalName) {
        for (int i = 0; i < waiting.size(); i++) {
            Waiting probe = waiting.get(i);
            String prefix = probe.copyOf(internalName);
            if (prefix != null && !probe.copies.contains(prefix)) {
                Runnable planning = new Planning(probe, prefix);
                if (Thread.currentThread() instanceof AgentThread) {
                    planning.run();
                } else {
                    helper.runAndWait(planning, PATIENCE_MILLIS);
                }
            }
        }
    }

    /** No lambda, whose first use would initialise classes on an application thread. */
    private record Planning(Waiting probe, String prefix) implements Runnable {
        @Override
        public void run() {
            probe.plan(prefix);
        }
    }
}
