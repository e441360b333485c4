package io.nativescope.vitals;

import io.nativescope.binding.AgentContext;
import io.nativescope.bridge.Hook;
import io.nativescope.events.MemoryEvent;
import io.nativescope.holders.HolderSearch;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.LedgerView;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.probe.Target;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Offers the ledger and the memory account through JMX, from the moment that anything asks for the platform's MBean server.
 * Making that server here would slow every start, and would set up java.util.logging before the application has chosen how.
 */
public final class Beans extends Plan implements Hook {
    private static final long PATIENCE_MILLIS = 5000;
    private static final long FRESH_MILLIS = 1000;
    private static final long SEARCH_PATIENCE_MILLIS = 120_000;

    private final AgentContext context;
    private final Worker helper;
    private final Memory memory;
    private final HolderSearch holders;
    private final Supplier<Map<String, Long>> libraries;
    private final Runnable registering = this::registerIfWanted;
    private volatile boolean registered;
    private volatile Reading latest;

    private record Reading(long time, LedgerView ledger, MemoryEvent memory, Map<String, Long> libraries) {}

    /** {@code libraries} counts the native blocks anew, and gives their bytes by library. */
    public Beans(
            AgentContext context,
            Worker helper,
            Memory memory,
            HolderSearch holders,
            Supplier<Map<String, Long>> libraries) {
        super("MXBeans", ThisJvm.hasManagement() ? List.of(Internal.MBEAN_SERVER.type()) : List.of());
        this.context = context;
        this.helper = helper;
        this.memory = memory;
        this.holders = holders;
        this.libraries = libraries;
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        return method.name().equals("getPlatformMBeanServer")
                ? List.of(Advice.called(Advice.Moment.RETURN, this))
                : List.of();
    }

    @Override
    public void called(long number, Object object, Object detail) {
        if (!registered) {
            helper.runAndWait(registering, PATIENCE_MILLIS);
        }
    }

    /** Registers the beans if the server exists. The thread that is making it holds the lock that the public way would need. */
    public synchronized void registerIfWanted() {
        Object server = registered || !ThisJvm.hasManagement()
                ? null
                : context.internals().staticValue(Internal.MBEAN_SERVER);
        if (server != null) {
            registered = true;
            new Registration().into(server);
        }
    }

    /** A console reads each attribute in turn, and they should agree. */
    private Reading read() {
        if (latest == null || Clock.now() - latest.time() > FRESH_MILLIS) {
            context.housekeeper()
                    .runAndWait(
                            () -> {
                                Map<String, Long> byLibrary = libraries.get();
                                latest = new Reading(
                                        Clock.now(), context.ledger().view(), memory.measure(), byLibrary);
                            },
                            PATIENCE_MILLIS);
        }
        return Objects.requireNonNull(latest, "nativescope is still counting");
    }

    /** Apart, so that a JVM without java.management never loads its types. */
    private final class Registration {
        void into(Object server) {
            try {
                ((MBeanServer) server).registerMBean(new Handles(), new ObjectName("io.nativescope:type=Handles"));
                ((MBeanServer) server).registerMBean(new Account(), new ObjectName("io.nativescope:type=Memory"));
            } catch (JMException e) {
                context.errors().report(title(), e);
            }
        }
    }

    private final class Handles implements HandlesMXBean {
        @Override
        public Map<String, Long> getLiveHandles() {
            return byKind(LedgerView.KindTotals::live);
        }

        @Override
        public Map<String, Long> getOpenedHandles() {
            return byKind(LedgerView.KindTotals::opened);
        }

        @Override
        public Map<String, Long> getLiveBytes() {
            Reading reading = read();
            Map<String, Long> bytes = new TreeMap<>(Map.of("malloc", reading.memory().malloc));
            reading.ledger().sites().stream()
                    .filter(site -> site.row().blocks == null && site.row().size() > 0)
                    .forEach(site -> bytes.merge(site.site().kind, site.row().size(), Long::sum));
            return bytes;
        }

        @Override
        public List<String> findHolders() {
            List<String> found = new CopyOnWriteArrayList<>();
            context.housekeeper().runAndWait(() -> found.addAll(holders.onRequest()), SEARCH_PATIENCE_MILLIS);
            context.flusher().flush();
            return found;
        }

        private Map<String, Long> byKind(Function<LedgerView.KindTotals, Long> count) {
            return new TreeMap<>(
                    read().ledger().kinds().stream().collect(Collectors.toMap(totals -> totals.kind().name, count)));
        }
    }

    private final class Account implements AccountMXBean {
        @Override
        public long getResident() {
            return read().memory().resident;
        }

        @Override
        public Map<String, Long> getParts() {
            Map<String, Long> parts = new LinkedHashMap<>();
            read().memory().figures().parts().forEach((part, bytes) -> parts.put(part.id(), bytes));
            return parts;
        }

        @Override
        public Map<String, Long> getMallocByLibrary() {
            return read().libraries();
        }

        @Override
        public long getContainerLimit() {
            return read().memory().containerLimit;
        }

        @Override
        public long getContainerUsed() {
            return read().memory().containerUsed;
        }
    }
}
