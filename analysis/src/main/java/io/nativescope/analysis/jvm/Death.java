package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.DeathEvents;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.stack.Stacks;
import io.nativescope.terms.Shortage;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** How one JVM ended, and what it ran out of, from signs that come in any order. */
public final class Death {
    /** The reasons for which the JVM itself writes out a recording as it dies. */
    private static final Map<String, Ending> EMERGENCIES =
            Map.of("Crash", Ending.CRASH, "Out of Memory", Ending.OUT_OF_MEMORY);

    /** The first time that something ran out. The stack is that of the allocation that failed, and may be unknown. */
    public record Failure(long time, String message, Stack stack) {}

    private final Map<Shortage, Failure> failures = new EnumMap<>(Shortage.class);
    private DeathEvents.Crash log;
    private long pid;
    private Ending emergency;
    private Ending recorded;
    private Ending fate = Ending.UNKNOWN;

    Death(Router router) {
        router.on(DeathEvents.Crash.class, this::addLog)
                .on(DeathEvents.Fate.class, event -> {
                    fate = Ending.of(event.ending());
                    pid = event.pid();
                })
                .on(
                        AgentEvents.ChunkEnd.class,
                        event -> recorded = event.ending().isEmpty() ? recorded : Ending.of(event.ending()))
                .on(
                        JdkEvents.DumpReason.class,
                        event -> emergency = EMERGENCIES.getOrDefault(event.reason(), emergency))
                .inWindow(
                        AgentEvents.OutOfMemory.class,
                        event -> add(new Failure(event.time(), event.message(), Stacks.unblamed(event.stack()))))
                .inWindow(
                        JdkEvents.MetaspaceOOM.class,
                        event -> add(new Failure(
                                event.time(), "Metaspace", event.stackTrace().get())));
    }

    private void addLog(DeathEvents.Crash event) {
        log = event;
        pid = event.pid();
        add(new Failure(event.time(), event.outOfMemory(), Stacks.unblamed(event.stack())));
    }

    private void add(Failure failure) {
        Optional.ofNullable(Shortage.of(failure.message()))
                .ifPresent(shortage -> failures.merge(
                        shortage,
                        failure,
                        BinaryOperator.minBy(Comparator.<Failure, Boolean>comparing(
                                        each -> each.stack().frames().isEmpty())
                                .thenComparing(Failure::time))));
    }

    /** A JVM can crash while it exits, and then the crash matters more. */
    Ending ending() {
        if (log != null) {
            return log.outOfMemory().isEmpty() ? Ending.CRASH : Ending.OUT_OF_MEMORY;
        }
        return emergency != null ? emergency : recorded != null ? recorded : fate;
    }

    /** What its crash log says, if one was read. */
    public Optional<DeathEvents.Crash> log() {
        return Optional.ofNullable(log);
    }

    public Map<Shortage, Failure> failures() {
        return Collections.unmodifiableMap(failures);
    }

    /** 0 unless a reader has told of it. */
    long pid() {
        return pid;
    }

    boolean wasToldOf() {
        return log != null || !fate.equals(Ending.UNKNOWN);
    }
}
