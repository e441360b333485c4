package io.nativescope.agent;

import io.nativescope.binding.AgentContext;
import io.nativescope.binding.JarScanner;
import io.nativescope.binding.LoadedLibraries;
import io.nativescope.binding.WaitingProbes;
import io.nativescope.bridge.Api;
import io.nativescope.bridge.Carrier;
import io.nativescope.bridge.Hooks;
import io.nativescope.bridge.Tests;
import io.nativescope.classes.GeneratedClasses;
import io.nativescope.classes.Loaders;
import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.holders.HolderSearch;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Messages;
import io.nativescope.isolation.Worker;
import io.nativescope.jni.JniWatch;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.output.PeriodicEvents;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.malloc.MallocWatch;
import io.nativescope.misuse.OwnerField;
import io.nativescope.options.Options;
import io.nativescope.recording.DefaultZone;
import io.nativescope.recording.Flusher;
import io.nativescope.recording.Halt;
import io.nativescope.recording.Repository;
import io.nativescope.recording.RollingRecording;
import io.nativescope.recording.Shutdown;
import io.nativescope.testing.TestRunners;
import io.nativescope.vitals.Beans;
import io.nativescope.vitals.DeadlockWatch;
import io.nativescope.vitals.Memory;
import io.nativescope.vitals.NativeShortages;
import io.nativescope.vitals.OutOfMemoryHook;
import io.nativescope.vitals.Survivors;
import io.nativescope.vitals.ThreadPools;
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
    private final AgentErrors errors;

    /** Does the periodic work, and all that needs JFR's lock. */
    private final Worker housekeeper;

    /** Works for application threads that may hold JFR's lock, so it never takes that. */
    private final Worker helper;

    private final Weaver weaver;
    private final AgentContext context;
    private final WaitingProbes probes;
    private final JarScanner libraries;
    private final ThisJvm jvm;
    private final Repository repository;
    private final Shutdown shutdown;
    private final PeriodicEvents events;
    private final Flusher flusher;
    private final MallocWatch malloc;
    private final ThreadPools pools;
    private final Memory memory;
    private final HolderSearch holders;
    private final Loaders loaders;
    private final Beans beans;

    private Agent(Options options, Instrumentation instrumentation, boolean attached) {
        internals = new JdkInternals(instrumentation);
        ledger = new Ledger(options.mode(), options.maxMemory());
        ledger.sites.jars.setOwnPackages(options.ownPackages());
        errors = new AgentErrors(ledger.coverage);
        housekeeper = new Worker("nativescope", errors);
        helper = new Worker("nativescope-helper", errors);
        weaver = new Weaver(instrumentation, ledger.coverage, errors, helper);

        jvm = new ThisJvm(options.mode(), attached);
        jvm.name(options.service(), options.labels());
        repository = new Repository(internals);
        shutdown = new Shutdown(internals);
        events = new PeriodicEvents(ledger, jvm, shutdown::ending);
        flusher = new Flusher(housekeeper, repository, periodic(events::snapshot));
        context = new AgentContext(ledger, options, jvm, errors, housekeeper, flusher, internals, attached);
        probes = new WaitingProbes(context, weaver::add, helper);
        libraries = new JarScanner(context, probes, helper);
        malloc = new MallocWatch(context);
        pools = new ThreadPools(internals);
        memory = new Memory(context, pools, malloc::addTo);
        holders = new HolderSearch(ledger, options.holders(), memory::room);
        loaders = new Loaders(context, holders, repository::endChunk);
        beans = new Beans(context, helper, memory, holders, malloc::countLibraries);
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
            running.context
                    .options()
                    .ignoredOf(options)
                    .forEach(name -> Messages.say("option '" + name
                            + "' is ignored: the agent is already in this JVM, and keeps its first value"));
            running.jvm.name(options.service(), options.labels());
            options.probes().forEach(running.libraries::addProbe);
            running.weaver.catchUp(true);
            running.prepareRecording(options).ifPresent(running::record);
            running.searchBeforeTheEnd(options);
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
        DefaultZone zone = new DefaultZone(internals);
        weaver.add(zone);
        helper.start();
        housekeeper.submit(NativeLibrary::keepThreadOutOfEnvironment);
        // Starting JFR takes long and keeps one core busy, so the weaving is made ready beside it.
        Thread weaving = beside("weaving", () -> {
            try {
                weave(options);
            } catch (RuntimeException | Error e) {
                ledger.coverage.set("libraries", Status.FAILED, "the weaving could not be set up");
                throw e;
            }
        });
        Optional<RollingRecording> recording;
        try {
            events.register(this::periodic);
            housekeeper.everySecond(Hooks::deliverErrors);
            housekeeper.everySecond(ledger::review);
            shutdown.beforeLastSnapshot(errors.guard("snapshots", ledger::finish));
            watchVitals();
            recording = prepareRecording(options);
        } finally {
            weaving.join();
        }
        // Only now, since a close that JFR's set-up made in a class that was not yet woven would be missed. But before
        // the first chunk, which JFR must not be able to abort for.
        weaver.catchUp(attached);
        zone.release();
        internals.check(ledger.coverage);
        new SelfTest(ledger, internals).run(options.skipped());
        Api.countInto(ledger);
        recording.ifPresent(this::record);
        if (attached) {
            searchBeforeTheEnd(options);
        }
        Thread preloading = beside("snapshots", ClassPreloader::events);
        boolean watchesJni = JniWatch.start(context);
        malloc.start(watchesJni);
        shutdown.prepare();
        // The C library is there now, and can set disk space aside before JFR's first flush.
        recording.ifPresent(rolling -> housekeeper.submit(rolling::roll));
        recording.ifPresent(rolling -> rolling.prepareForSuddenDeath(housekeeper));
        preloading.join();
        Tests.countInto(
                ledger,
                watchesJni ? wanted -> JniWatch.guardArrays(options, wanted) : wanted -> {},
                holders::ofSites,
                malloc);
        beans.registerIfWanted();
        helper.runAndWait(NativeLibrary::keepThreadOutOfEnvironment, PATIENCE_MILLIS);
        housekeeper.submit(memory::preload);
        housekeeper.submit(loaders::prepare);
        housekeeper.start();
    }

    /** What has been woven stays so. A recording that has begun goes on, and must not read as clean. */
    private void stop() {
        ledger.coverage.set("this JVM", Status.FAILED, "its start broke off; the JVM's standard error says why");
        weaver.uninstall();
        helper.stop();
    }

    private Thread beside(String subject, Runnable task) {
        return AgentThread.start("nativescope-start", errors.guard(subject, task));
    }

    /** JFR also calls its periodic hooks on any thread that starts or stops a recording. */
    private Runnable periodic(Runnable task) {
        Runnable guarded = errors.guard("snapshots", () -> {
            NativeLibrary.keepThreadOutOfEnvironment();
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
        Carrier.prepare(internals);
        // What this JDK lacks is recorded later, and the rest is watched without it.
        errors.guard("weaving", () -> repository.plans(helper, errors).forEach(weaver::add))
                .run();
        errors.guard("weaving", this::hideWeaving).run();
        if (internals.has(Internal.BACKTRACE)) {
            ledger.sites.seen.readThrough(internals.field(Internal.BACKTRACE));
        }
        weaver.add(shutdown);
        weaver.add(beans);
        weaver.add(pools);
        weaver.add(loaders);
        errors.guard("weaving", () -> weaver.add(new GeneratedClasses(ledger, internals)))
                .run();
        weaver.add(new Halt(
                shutdown,
                housekeeper,
                repository,
                ledger.mode,
                errors.guard("snapshots", ledger::finish),
                periodic(events::endChunk)));
        weaver.add(new OutOfMemoryHook(housekeeper, repository, holders));
        weaver.add(new NativeShortages(housekeeper, () -> {
            holders.atShortage();
            flusher.flush();
        }));
        weaver.add(new TestRunners(ledger.sites.tests));
        malloc.plans().forEach(weaver::add);
        probes.addBuiltIn();
        weaver.add(new LoadedLibraries(context, weaver::hasPlanFor));
        options.probes().forEach(libraries::addProbe);
        weaver.install(libraries::meet);
        weaver.loadJdkClasses();
        ClassPreloader.hooks();
    }

    private void hideWeaving() {
        weaver.wrapNativesBehind(new ReflectionFilter(internals));
        weaver.add(OwnerField.install(internals));
    }

    private void watchVitals() {
        DeadlockWatch deadlocks = new DeadlockWatch();

        ledger.writers.add(deadlocks);
        ledger.writers.add(memory);
        ledger.writers.add(holders);
        housekeeper.everySecond(deadlocks::review);
        housekeeper.everySecond(pools::review);
        housekeeper.everySecond(loaders::review);
        housekeeper.everySecond(memory::review);
        housekeeper.everySecond(new Survivors(repository)::review);
    }

    private Optional<RollingRecording> prepareRecording(Options options) {
        return options.record() ? RollingRecording.prepare(options, repository, ledger.coverage) : Optional.empty();
    }

    private void record(RollingRecording recording) {
        if (recording.start()) {
            housekeeper.everySecond(recording::roll);
            shutdown.beforeLastSnapshot(errors.guard("recording", recording::finish));
        }
    }

    /** An attach for a set time is a request to look closely. The search comes late, when a leak has had time to show. */
    private void searchBeforeTheEnd(Options options) {
        if (options.duration() != null && options.holders()) {
            housekeeper.after(options.duration().multipliedBy(2).dividedBy(3), holders::ofWhatGrows);
        }
    }
}
