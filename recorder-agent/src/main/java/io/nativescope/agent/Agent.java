package io.nativescope.agent;

import io.nativescope.jni.Pinning;
import io.nativescope.ledger.Ledger;
import io.nativescope.mpi.MpiPlan;
import io.nativescope.mpi.Requests;
import io.nativescope.probe.Probe;
import io.nativescope.probe.ProbePlan;
import io.nativescope.probe.Probes;
import io.nativescope.recording.PeriodicEvents;
import io.nativescope.recording.RollingRecording;
import io.nativescope.recording.Shutdown;
import io.nativescope.recording.ThisJvm;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Weaver;
import java.lang.instrument.Instrumentation;

/** Puts the agent together. */
public final class Agent {
    private static Housekeeper housekeeper;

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
        Ledger ledger = new Ledger(options.mode(), options.maxMemory());
        Mishaps mishaps = new Mishaps(ledger.coverage());

        ThisJvm jvm = new ThisJvm(options.mode(), attached);
        PeriodicEvents.register(ledger, jvm, new Shutdown(internals), mishaps);
        housekeeper = new Housekeeper(mishaps);
        housekeeper.everySecond(ledger::review);
        record(options, internals);

        Pinning.start(options, ledger, housekeeper, mishaps, attached);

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
        weaver.install(instrumentation, attached);
        housekeeper.start();
    }

    private static void record(Options options, JdkInternals internals) {
        if (options.record()) {
            RollingRecording.start(options, internals).ifPresent(recording -> housekeeper.everySecond(recording::roll));
        }
    }
}
