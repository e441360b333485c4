package io.nativescope.vitals;

import io.nativescope.events.MemoryEvent;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.output.ThisJvm;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Writes the size of the process with each snapshot. JDK 17 has no event for it, and that of later JDKs cannot tell a leak
 * from a mapped file that is being read.
 */
public final class Memory implements SnapshotWriter {
    private final Ledger ledger;
    private final JdkInternals internals;
    private volatile boolean begun;

    public Memory(Ledger ledger, JdkInternals internals) {
        this.ledger = ledger;
        this.internals = internals;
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
        MemoryEvent event = new MemoryEvent();
        addProcess(event);
        if (ThisJvm.hasManagement()) {
            addPools(event);
        }
        event.heapCommitted = Runtime.getRuntime().totalMemory();
        event.heapUsed = event.heapCommitted - Runtime.getRuntime().freeMemory();
        event.heapTouched =
                event.heapTouched == 0 ? event.heapCommitted : Math.min(event.heapTouched, event.heapCommitted);
        event.direct = direct();
        event.handles = ledger.live();
        event.commit();
    }

    private static void addProcess(MemoryEvent event) {
        try (InputStream in = new FileInputStream("/proc/self/status")) {
            String status = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            event.resident = 1024 * figure(status, "VmRSS");
            event.anonymous = 1024 * (figure(status, "RssAnon") + figure(status, "VmSwap"));
            event.threads = (int) figure(status, "Threads");
        } catch (IOException notLinux) {
            // The rest is worth having.
        }
    }

    private static long figure(String status, String name) {
        int at = status.indexOf('\n' + name + ':');
        return at < 0
                ? 0
                : Long.parseLong(status.substring(at + name.length() + 2, status.indexOf('\n', at + 1))
                        .replace("kB", "")
                        .strip());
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

    /** The public way to this figure would load every platform MXBean. */
    private long direct() {
        try {
            return ((AtomicLong)
                            internals.field("java.nio.Bits", "RESERVED_MEMORY").get(null))
                    .get();
        } catch (ReflectiveOperationException unknownJdk) {
            return 0;
        }
    }
}
