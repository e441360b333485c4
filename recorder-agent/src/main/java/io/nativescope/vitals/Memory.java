package io.nativescope.vitals;

import io.nativescope.binding.AgentContext;
import io.nativescope.clibrary.Platform;
import io.nativescope.events.MemoryEvent;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.ProcessStatus;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.output.ThisJvm;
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
    private volatile Container container;
    private volatile boolean begun;

    /** {@code hooks} adds what only the hooks on the allocator know. */
    public Memory(AgentContext context, Consumer<MemoryEvent> hooks) {
        ledger = context.ledger();
        internals = context.internals();
        jvm = context.jvm();
        this.hooks = hooks;
    }

    /** Gives the account its first figures, so that a JVM that dies before the first snapshot has some. */
    public void begin() {
        if (!begun) {
            write(true);
        }
    }

    @Override
    public void write(boolean all) {
        begun = true;
        measure().commit();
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
        if (jvm.collector().equals("ZGC")) {
            // Its heap is shared memory.
            event.heapResident = status.bytes("RssShmem");
            event.anonymous += event.heapResident;
        } else {
            event.mapped += status.bytes("RssShmem");
        }

        container = container == null ? new Container(ProcessStatus::textOf) : container;
        Container.Use use = container.read();
        event.containerLimit = use.limit();
        event.containerUsed = use.used();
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
        }
    }
}
