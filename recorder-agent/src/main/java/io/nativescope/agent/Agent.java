package io.nativescope.agent;

import io.nativescope.jni.Pinning;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Host;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.PeriodicEvents;
import io.nativescope.ledger.ThisJvm;
import io.nativescope.mpi.MpiPlan;
import io.nativescope.mpi.Requests;
import io.nativescope.probe.Libraries;
import io.nativescope.probe.ProbePlan;
import io.nativescope.probe.Probes;
import io.nativescope.recording.HaltPlan;
import io.nativescope.recording.RollingRecording;
import io.nativescope.recording.Shutdown;
import io.nativescope.vitals.Deadlocks;
import io.nativescope.vitals.Exhaustion;
import io.nativescope.vitals.Memory;
import io.nativescope.vitals.Survivors;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Weaver;
import java.lang.instrument.Instrumentation;
import java.util.Optional;

/** Puts the agent together. */
public final class Agent {
    private static Agent running;

    private final JdkInternals internals;
    private final Ledger ledger;
    private final Mishaps mishaps;
    private final Housekeeper housekeeper;
    private final Weaver weaver;
    private final ProbePlan.Context context;
    private final Libraries libraries;

    private Agent(Options options, Instrumentation instrumentation, boolean attached) {
        internals = new JdkInternals(instrumentation);
        ledger = new Ledger(options.mode(), options.maxMemory());
        mishaps = new Mishaps(ledger.coverage());
        housekeeper = new Housekeeper(mishaps);
        weaver = new Weaver(instrumentation, ledger.coverage(), mishaps);
        context = new ProbePlan.Context(ledger, mishaps, internals, attached);
        libraries = new Libraries(context, weaver::add);
    }

    /** Called by {@code Entry}, which catches whatever this throws. */
    public static synchronized void start(String text, Instrumentation instrumentation, boolean attached)
            throws InterruptedException {
        Options options = Options.parse(text, Messages::say);
        if (running == null) {
            running = new Agent(options, instrumentation, attached);
            running.watch(options, attached);
        } else if (attached) {
            // The ledger is there already, and it feeds every recording.
            options.probes().forEach(running.libraries::addProbe);
            running.weaver.catchUp(true);
            running.record(options);
        } else {
            Messages.say("already watching this JVM; the second set of options is ignored");
        }
    }

    private void watch(Options options, boolean attached) throws InterruptedException {
        ThisJvm jvm = new ThisJvm(options.mode(), attached);
        Shutdown shutdown = new Shutdown(internals);
        // Starting JFR takes long and keeps one core busy, so the weaving is made ready beside it.
        Thread weaving = beside("weaving", () -> weave(options, jvm, shutdown));

        PeriodicEvents.register(ledger, jvm, shutdown::awaitApplication, task -> mishaps.guard("snapshots", task));
        housekeeper.everySecond(ledger::review);
        Host.share(ledger);
        watchVitals();
        Optional<Runnable> roll = record(options);
        Thread rehearsal = beside("snapshots", Rehearsal::ofEvents);
        Pinning.start(options, ledger, housekeeper, mishaps, attached);
        // The C library is there now, and can set disk space aside before JFR's first flush.
        roll.map(chore -> mishaps.guard("recording", chore)).ifPresent(Runnable::run);

        weaving.join();
        // Only now, since a close that JFR's start made in a class that was not yet woven would be missed.
        weaver.catchUp(attached);
        rehearsal.join();
        housekeeper.start();
    }

    private Thread beside(String subject, Runnable task) {
        Thread thread = Housekeeper.daemon("nativescope-start", mishaps.guard(subject, task));
        thread.start();
        return thread;
    }

    private void weave(Options options, ThisJvm jvm, Shutdown shutdown) {
        addBuiltInProbes(options, jvm);
        options.probes().forEach(libraries::addProbe);
        weaver.add(new HaltPlan(shutdown, mishaps));
        weaver.add(new Exhaustion(mishaps));
        weaver.install(libraries::meet);
        weaver.loadJdkClasses();
        Rehearsal.ofJdkClasses();
    }

    private void watchVitals() {
        Deadlocks deadlocks = new Deadlocks();
        Memory memory = new Memory(ledger, internals);
        ledger.add(deadlocks);
        ledger.add(memory);
        housekeeper.everySecond(deadlocks::review);
        housekeeper.everySecond(memory::begin);
        housekeeper.everySecond(new Survivors()::review);
    }

    private void addBuiltInProbes(Options options, ThisJvm jvm) {
        for (String name : Probes.BUILT_IN) {
            if (options.skipped().contains(name)) {
                ledger.coverage().set(name, Coverage.Status.NOT_WATCHED, "it is switched off by skip=" + name);
            } else if (!name.equals("ffm") || Runtime.version().feature() >= 22) {
                Plan plan = new ProbePlan(Probes.builtIn(name), context, true);
                weaver.add(
                        name.equals("mpi")
                                ? new MpiPlan(
                                        plan,
                                        ledger.coverage(),
                                        () -> new Requests(
                                                ledger, mishaps, housekeeper, internals, jvm, options.keepBuffers()))
                                : plan);
            }
        }
    }

    /** Starts our own recording, if one is wanted, and returns the chore that keeps it rolling. */
    private Optional<Runnable> record(Options options) {
        Optional<Runnable> roll = options.record()
                ? RollingRecording.start(options, internals, ledger.coverage()).map(recording -> recording::roll)
                : Optional.empty();
        roll.ifPresent(housekeeper::everySecond);
        return roll;
    }
}
