package io.nativescope.malloc;

import io.nativescope.binding.AgentContext;
import io.nativescope.bridge.Tests;
import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.clibrary.Platform;
import io.nativescope.events.MemoryEvent;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.output.TestEvents;
import io.nativescope.terms.Mode;
import io.nativescope.weave.EntryHook;
import io.nativescope.weave.Plan;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Starts the hooks on the allocator, and gives the memory account what they know. */
public final class MallocWatch implements Tests.Memory {
    static final String SUBJECT = "malloc";

    private final AgentContext context;

    private final BlockCensus census;

    /** Null unless blocks are inspected. */
    private volatile MemoryFaults faults;

    /** Call it before the account is added to the ledger, which then has each snapshot's own census. */
    public MallocWatch(AgentContext context) {
        this.context = context;

        census = new BlockCensus(context);
        context.ledger().writers.add(census);
    }

    public List<Plan> plans() {
        BooleanSupplier hasFences = () -> faults != null;
        return context.ledger().mode == Mode.CHECK && context.options().malloc() && Platform.CURRENT.isLinux()
                ? List.of(loads(), new ExactSizes(hasFences), new Downcalls(context.internals(), hasFences))
                : List.of(loads());
    }

    /** Many libraries delete their file as soon as it is loaded. This keeps its function names just before. */
    private Plan loads() {
        return new EntryHook(Internal.LOAD, 1) {
            @Override
            public Object replace(Object path, Object unused, Object alsoUnused) {
                if (census.started && path instanceof String text) {
                    MallocHooks.keepSymbols(text);
                }
                return path;
            }
        };
    }

    public void start(boolean hasCLibrary) {
        Coverage coverage = context.ledger().coverage;
        String absence = !context.options().malloc()
                ? "it is switched off by malloc=false"
                : !Platform.CURRENT.isLinux()
                        ? "that needs Linux"
                        : !hasCLibrary ? "it needs the C library, which watches JNI" : "";
        if (!absence.isEmpty()) {
            coverage.set(SUBJECT, Status.NOT_WATCHED, absence);
            return;
        }
        String obstacle = install();
        if (!obstacle.isEmpty()) {
            boolean checking = context.ledger().mode == Mode.CHECK;
            coverage.set(
                    SUBJECT,
                    checking ? Status.FAILED : Status.NOT_WATCHED,
                    obstacle + (checking ? ". To judge without it, set malloc=false" : ""));
            return;
        }
        coverage.set(SUBJECT, Status.WATCHED, "");
        if (!MallocHooks.wrapsUnsafe()) {
            coverage.set(SUBJECT, Status.PARTLY_WATCHED, "what Unsafe allocates counts as the JVM's own");
        }
        if (!MallocHooks.countsLocalReferences()) {
            coverage.set(
                    "local references", Status.NOT_WATCHED, "this JVM keeps them where the agent cannot count them");
        }
        DescriptorShortage shortage = new DescriptorShortage(context.flusher());
        context.ledger().writers.add(shortage);
        context.housekeeper().everySecond(shortage::review);
        // Linking a native method takes the dynamic linker's lock, which a later caller might have to wait for.
        MallocHooks.keepSymbols("");
        context.housekeeper().everySecond(MallocHooks::tick);
        Worker loader = new Worker("nativescope-libraries", context.errors());
        loader.submit(NativeLibrary::keepThreadOutOfEnvironment);
        loader.everySecond(MallocHooks::watchNewLibraries);
        loader.start();
        if (MallocHooks.inspects()) {
            faults = new MemoryFaults(context.ledger(), context.flusher());
            context.ledger().writers.add(faults);
            context.housekeeper().everySecond(faults::review);
        } else if (context.ledger().mode == Mode.CHECK) {
            coverage.set(MemoryFaults.SUBJECT, Status.NOT_WATCHED, "that needs the C library's own allocator");
        }
        census.started = true;
    }

    private String install() {
        JdkInternals internals = context.internals();
        long ownThread = internals.has(Internal.NATIVE_THREAD)
                ? (long) internals.get(Internal.NATIVE_THREAD, Thread.currentThread())
                : 0;
        boolean exact = context.ledger().mode == Mode.CHECK;
        // Check mode has a record for each block.
        long bytes = context.options().maxNativeMemory() * (exact ? 4 : 1);
        return new String(MallocHooks.install(exact, bytes, ownThread), StandardCharsets.UTF_8);
    }

    @Override
    public int beginEra() {
        return census.started ? MallocHooks.beginEra() : 0;
    }

    @Override
    public List<Map<String, Object>> inspect(String test, int era) {
        if (!census.started || context.ledger().mode != Mode.CHECK) {
            return List.of();
        }
        if (faults != null) {
            faults.endTest();
        }
        List<Map<String, Object>> lost = TestEvents.ofLost(context.ledger(), census.lostBy(test, era));
        MallocHooks.beginEra();
        return lost;
    }

    /** Takes a census, and returns the live bytes by library. */
    public Map<String, Long> countLibraries() {
        return census.started ? Map.copyOf(census.countAnew().byLibrary) : Map.of();
    }

    /** Adds the parts of the account that only the hooks can tell, if they are in place. */
    public void addTo(MemoryEvent event) {
        if (census.started) {
            Totals totals = census.totals();
            event.descriptors = census.descriptors().open();
            event.descriptorLimit = census.descriptors().limit();
            Regions.read().ifPresent(regions -> totals.addTo(event, regions, context.attached()));
        }
    }
}
