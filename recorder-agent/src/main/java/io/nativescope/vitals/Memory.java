package io.nativescope.vitals;

import io.nativescope.binding.AgentContext;
import io.nativescope.clibrary.Platform;
import io.nativescope.events.MemoryEvent;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.ProcessStatus;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.recording.Flusher;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Writes the size of the process with each snapshot. JDK 17 has no event for it, and that of later JDKs cannot tell a leak
 * from a mapped file that is being read.
 */
public final class Memory implements SnapshotWriter {
    private final Ledger ledger;
    private final JdkInternals internals;
    private final ThisJvm jvm;
    private final Consumer<MemoryEvent> hooks;
    private final ThreadPools pools;
    private final AccountHistory history = new AccountHistory();
    private volatile Container container;
    private final Flusher flusher;
    private volatile boolean begun;
    /** A snapshot is due when the process has grown to this, though its period has not passed. */
    private volatile long alarm = Long.MAX_VALUE;

    /** {@code hooks} adds what only the hooks on the allocator know. */
    public Memory(AgentContext context, ThreadPools pools, Consumer<MemoryEvent> hooks) {
        ledger = context.ledger();
        internals = context.internals();
        jvm = context.jvm();
        flusher = context.flusher();
        this.pools = pools;
        this.hooks = hooks;
    }

    /**
     * Call once a second. It gives the account its first figures, so that a JVM that dies before the first snapshot has some. And
     * since the kernel kills without warning, it takes a snapshot whenever a quarter of the container's room has gone.
     */
    public void review() {
        if (!begun) {
            write(true);
        } else if (alarm < Long.MAX_VALUE && undroppable() > alarm) {
            flusher.flush();
        }
    }

    /** Loads the classes that the account needs. A second later, Mission Control would take those for a growing Metaspace. */
    public void preload() {
        new AccountHistory().add(0, measure().figures(), 0);
    }

    /** How many more bytes the container may use. */
    public long room() {
        Container.Use use = container == null ? new Container.Use(0, 0) : container.read();
        return use.limit() == 0 ? Long.MAX_VALUE : use.limit() - use.used();
    }

    private static long undroppable() {
        ProcessStatus status = ProcessStatus.read();
        return status.bytes("RssAnon") + status.bytes("RssShmem");
    }

    @Override
    public void write(boolean all) {
        begun = true;
        MemoryEvent event = measure();
        alarm = event.containerLimit == 0
                ? Long.MAX_VALUE
                : undroppable() + Math.max(1 << 20, (event.containerLimit - event.containerUsed) / 4);
        history.add(Clock.now(), event.figures(), Survivors.keptInHeap());
        event.commit();
    }

    @Override
    public void beginChunk() {
        history.write(Clock.now());
    }

    MemoryEvent measure() {
        MemoryEvent event = new MemoryEvent();

        if (ThisJvm.hasManagement()) {
            addPools(event);
        }
        event.heapCommitted = Runtime.getRuntime().totalMemory();
        event.heapUsed = event.heapCommitted - Runtime.getRuntime().freeMemory();
        event.heapTouched =
                event.heapTouched == 0 ? event.heapCommitted : Math.min(event.heapTouched, event.heapCommitted);
        // The public way to this figure would load every platform MXBean.
        event.direct = internals.staticValue(Internal.DIRECT_MEMORY) instanceof AtomicLong bytes ? bytes.get() : 0;
        event.directLimit = internals.staticValue(Internal.DIRECT_LIMIT) instanceof Long bytes ? bytes : 0;
        event.handles = ledger.live();
        hooks.accept(event);
        if (Platform.CURRENT.isLinux()) {
            addProcess(event);
        } else {
            ProcessSize.addTo(event);
        }
        return event;
    }

    private void addProcess(MemoryEvent event) {
        ProcessStatus status = ProcessStatus.read();
        event.resident = status.bytes("VmRSS");
        event.anonymous = status.bytes("RssAnon") + status.bytes("VmSwap");
        event.mapped = status.bytes("RssFile");
        event.threads = (int) status.number("Threads");
        event.pooledThreads = pools.threads();
        event.shared = status.bytes("RssShmem");
        if (jvm.collector().equals("ZGC")) {
            separateHeap(event);
        }
        container = container == null ? new Container(ProcessStatus::textOf) : container;
        Container.Use use = container.read();
        event.containerLimit = use.limit();
        event.containerUsed = use.used();
    }

    /** ZGC's heap is shared memory. Before it had generations it mapped the heap three times, and the kernel counts each view. */
    private static void separateHeap(MemoryEvent event) {
        int views = ManagementFactory.getMemoryPoolMXBeans().stream()
                        .anyMatch(pool -> pool.getName().equals("ZHeap"))
                ? 3
                : 1;
        long inViews = event.shared;
        event.heapResident =
                event.heapResident > 0 ? event.heapResident / views : Math.min(inViews, event.heapCommitted);
        event.shared = Math.max(0, inViews - views * event.heapResident);
        event.resident += event.heapResident + event.shared - inViews;
        event.anonymous += event.heapResident;
    }

    private static void addPools(MemoryEvent event) {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) {
                // Survivors are copied to and fro between two spaces, of which the pool shows one.
                event.heapTouched +=
                        pool.getPeakUsage().getUsed() * (pool.getName().contains("Survivor") ? 2 : 1);
            } else if (!pool.getName().equals("Compressed Class Space")) {
                event.nonHeap += pool.getUsage().getCommitted();
            }
            if (pool.getName().equals("Metaspace")) {
                event.metaspace = pool.getUsage().getCommitted();
                event.metaspaceLimit = Math.max(0, pool.getUsage().getMax());
            }
        }
    }
}
