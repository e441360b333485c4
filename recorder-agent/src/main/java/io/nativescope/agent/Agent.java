package io.nativescope.agent;

import io.nativescope.bridge.Hooks;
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
import io.nativescope.recording.Flusher;
import io.nativescope.recording.Halt;
import io.nativescope.recording.Repository;
import io.nativescope.recording.RollingRecording;
import io.nativescope.recording.Shutdown;
import io.nativescope.vitals.Deadlocks;
import io.nativescope.vitals.Exhaustion;
import io.nativescope.vitals.Memory;
import io.nativescope.vitals.Survivors;
import io.nativescope.weave.Plan;
import io.nativescope.weave.ReflectionFilter;
import io.nativescope.weave.Weaver;
import java.lang.instrument.Instrumentation;
import java.util.Optional;
import jdk.jfr.FlightRecorder;

/** Puts the agent together. */
public final class Agent {
    private static final long PATIENCE_MILLIS = 10_000;

    private static Agent running;
    private static boolean failed;

    private final JdkInternals internals;
    private final Ledger ledger;
    private final Mishaps mishaps;

    /** Does the periodic work, and all that needs JFR's lock. */
    private final Worker housekeeper;

    /** Works for application threads that may hold JFR's lock, so it never takes that. */
    private final Worker helper;

    private final Weaver weaver;
    private final ProbePlan.Context context;
    private final Libraries libraries;
    private final ThisJvm jvm;
    private final Repository repository;
    private final Shutdown shutdown;
    private final PeriodicEvents events;
    private final Flusher flusher;

    private Agent(Options options, Instrumentation instrumentation, boolean attached) {
        internals = new JdkInternals(instrumentation);
        ledger = new Ledger(options.mode(), options.maxMemory());
        mishaps = new Mishaps(ledger.coverage());
        housekeeper = new Worker("nativescope", mishaps);
        helper = new Worker("nativescope-helper", mishaps);
        weaver = new Weaver(instrumentation, ledger.coverage(), mishaps, helper);
        context = new ProbePlan.Context(ledger, mishaps, internals, attached);
        libraries = new Libraries(context, weaver::add, helper);
        jvm = new ThisJvm(options.mode(), attached);
        repository = new Repository(internals);
        shutdown = new Shutdown(internals, mishaps);
        events = new PeriodicEvents(ledger, jvm, shutdown::ending);
        flusher = new Flusher(housekeeper, repository, periodic(events::snapshot));
    }

    /** Called by {@code Entry}, which catches whatever this throws. */
    public static synchronized void start(String text, Instrumentation instrumentation, boolean attached)
            throws InterruptedException {
        Options options = Options.parse(text, Messages::say);
        Optional<String> obstacle = failed ? Optional.of("an earlier start failed") : obstacle();
        if (obstacle.isPresent()) {
            Messages.say("not watching this JVM: " + obstacle.get());
        } else if (running == null) {
            Agent agent = new Agent(options, instrumentation, attached);
            try {
                agent.watch(options, attached);
                running = agent;
            } finally {
                failed = running == null;
                if (failed) {
                    agent.stop();
                }
            }
        } else if (attached) {
            // The ledger is there already, and it feeds every recording.
            options.probes().forEach(running.libraries::addProbe);
            running.weaver.catchUp(true);
            running.prepareRecording(options).ifPresent(running::record);
        } else {
            Messages.say("already watching this JVM; the second set of options is ignored");
        }
    }

    private static Optional<String> obstacle() {
        if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty() || !FlightRecorder.isAvailable()) {
            return Optional.of("it has no flight recorder");
        }
        try {
            if (Agent.class.getResource("Agent.class") != null) {
                return Optional.empty();
            }
        } catch (IllegalArgumentException jdk17CannotDecodeThePath) {
            // The same advice holds.
        }
        return Optional.of("the JDK cannot read the agent's jar at its path; move it to one of ASCII characters");
    }

    private void watch(Options options, boolean attached) throws InterruptedException {
        helper.start();
        // Starting JFR takes long and keeps one core busy, so the weaving is made ready beside it.
        Thread weaving = beside("weaving", () -> weave(options));
        Optional<RollingRecording> recording;
        try {
            events.register(this::periodic);
            housekeeper.everySecond(Hooks::deliverErrors);
            housekeeper.everySecond(ledger::review);
            shutdown.beforeLastSnapshot(mishaps.guard("snapshots", ledger::finish));
            watchVitals();
            recording = prepareRecording(options);
        } finally {
            weaving.join();
        }
        // Only now, since a close that JFR's set-up made in a class that was not yet woven would be missed. But before
        // the first chunk, which JFR must not be able to abort for.
        weaver.catchUp(attached);
        Host.share(ledger);
        recording.ifPresent(this::record);
        Thread preloading = beside("snapshots", ClassPreloader::events);
        Pinning.start(options, ledger, housekeeper, flusher, internals, mishaps, attached);
        // The C library is there now, and can set disk space aside before JFR's first flush.
        recording.ifPresent(rolling -> housekeeper.submit(rolling::roll));
        preloading.join();
        housekeeper.start();
    }

    /** What has been woven stays so, and counts into a ledger that nothing reads. */
    private void stop() {
        weaver.uninstall();
        helper.stop();
    }

    private Thread beside(String subject, Runnable task) {
        return AgentThread.start("nativescope-start", mishaps.guard(subject, task));
    }

    /** JFR also calls its periodic hooks on any thread that starts or stops a recording. */
    private Runnable periodic(Runnable task) {
        Runnable guarded = mishaps.guard("snapshots", () -> {
            Hooks.deliverErrors();
            task.run();
        });
        return () -> {
            if (AgentThread.isCurrentOrJfrs()) {
                guarded.run();
            } else {
                helper.runAndWait(guarded, PATIENCE_MILLIS);
            }
        };
    }

    private void weave(Options options) {
        try {
            repository.plans(helper, mishaps).forEach(weaver::add);
            weaver.wrapNativesBehind(new ReflectionFilter(internals, mishaps));
        } catch (ReflectiveOperationException unknownJdk) {
            mishaps.report("weaving", unknownJdk);
        }
        weaver.add(shutdown);
        weaver.add(new Halt(shutdown, housekeeper, repository, periodic(events::endChunk), mishaps));
        weaver.add(new Exhaustion(housekeeper, repository, mishaps));
        addBuiltInProbes(options);
        options.probes().forEach(libraries::addProbe);
        weaver.install(libraries::meet);
        weaver.loadJdkClasses();
        ClassPreloader.hooks();
    }

    private void watchVitals() {
        Deadlocks deadlocks = new Deadlocks();
        Memory memory = new Memory(ledger, internals);
        ledger.add(deadlocks);
        ledger.add(memory);
        housekeeper.everySecond(deadlocks::review);
        housekeeper.everySecond(memory::begin);
        housekeeper.everySecond(new Survivors(repository)::review);
    }

    private void addBuiltInProbes(Options options) {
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
                                                ledger,
                                                mishaps,
                                                housekeeper,
                                                flusher,
                                                internals,
                                                jvm,
                                                options.keepBuffers()))
                                : plan);
            }
        }
    }

    private Optional<RollingRecording> prepareRecording(Options options) {
        return options.record() ? RollingRecording.prepare(options, repository, ledger.coverage()) : Optional.empty();
    }

    private void record(RollingRecording recording) {
        if (recording.start()) {
            housekeeper.everySecond(recording::roll);
            shutdown.beforeLastSnapshot(mishaps.guard("recording", recording::finish));
        }
    }
}
