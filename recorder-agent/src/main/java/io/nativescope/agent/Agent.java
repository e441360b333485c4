package io.nativescope.agent;

import io.nativescope.jni.Pinning;
import io.nativescope.ledger.Ledger;
import io.nativescope.mpi.MpiPlan;
import io.nativescope.mpi.Requests;
import io.nativescope.probe.Probe;
import io.nativescope.probe.ProbePlan;
import io.nativescope.probe.Probes;
import io.nativescope.recording.HaltPlan;
import io.nativescope.recording.PeriodicEvents;
import io.nativescope.recording.RollingRecording;
import io.nativescope.recording.Shutdown;
import io.nativescope.recording.ThisJvm;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Weaver;
import java.lang.instrument.Instrumentation;
import java.util.Optional;

/** Puts the agent together. */
public final class Agent {
    private static Housekeeper housekeeper;
    private static Ledger ledger;

    private Agent() {}

    /** Called by {@code Entry}, which catches whatever this throws. */
    public static synchronized void start(String text, Instrumentation instrumentation, boolean attached) {
        Options options = Options.parse(text, Messages::say);
        JdkInternals internals = new JdkInternals(instrumentation);
        if (housekeeper != null) {
            // The ledger is there already, and it feeds every recording.
            if (attached) {
                record(options, internals);
            } else {
                Messages.say("already watching this JVM; the second set of options is ignored");
            }
            return;
        }
        ledger = new Ledger(options.mode(), options.maxMemory());
        Mishaps mishaps = new Mishaps(ledger.coverage());

        ThisJvm jvm = new ThisJvm(options.mode(), attached);
        Shutdown shutdown = new Shutdown(internals);
        PeriodicEvents.register(ledger, jvm, shutdown, mishaps);
        housekeeper = new Housekeeper(mishaps);
        housekeeper.everySecond(ledger::review);
        Optional<Runnable> roll = record(options, internals);
        Pinning.start(options, ledger, housekeeper, mishaps, attached);
        // The C library is there now, and can set disk space aside before JFR's first flush.
        roll.map(chore -> mishaps.guard("recording", chore)).ifPresent(Runnable::run);

        Weaver weaver = new Weaver(ledger.coverage(), mishaps);
        for (Probe probe : Probes.builtIn()) {
            Plan plan = new ProbePlan(probe, ledger, mishaps, attached);
            if (probe.semantics().equals("mpi")) {
                plan = new MpiPlan(
                        plan,
                        ledger.coverage(),
                        () -> new Requests(ledger, mishaps, housekeeper, internals, jvm, options.keepBuffers()));
            }
            weaver.add(plan);
        }
        weaver.add(new HaltPlan(shutdown, mishaps));
        weaver.install(instrumentation, attached);
        housekeeper.start();
    }

    /** Starts our own recording, if one is wanted, and returns the chore that keeps it rolling. */
    private static Optional<Runnable> record(Options options, JdkInternals internals) {
        Optional<Runnable> roll = options.record()
                ? RollingRecording.start(options, internals, ledger.coverage()).map(recording -> recording::roll)
                : Optional.empty();
        roll.ifPresent(housekeeper::everySecond);
        return roll;
    }
}
