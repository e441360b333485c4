package io.nativescope.analysis.event;

import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.ReadMe;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;

/** What is read of the JDK's events, named as in {@link AgentEvents}. A stack is converted only when it is asked for. */
public final class JdkEvents {
    public static final String PREFIX = "jdk.";

    /** The events that may hold secrets. The agent's own settings leave them out. */
    public static final Set<String> PRIVATE = Set.of(
            "jdk.InitialEnvironmentVariable",
            "jdk.InitialSecurityProperty",
            "jdk.InitialSystemProperty",
            "jdk.JavaAgent",
            "jdk.JavaExceptionThrow",
            "jdk.JVMInformation",
            "jdk.NativeAgent",
            "jdk.ProcessStart",
            "jdk.SystemProcess");

    private JdkEvents() {}

    /** Whether it is the agent's own {@code jdk.JVMInformation}, which holds no secret and tells the analysis nothing. */
    public static boolean isStandIn(Event event) {
        return event.type().equals("jdk.JVMInformation")
                && event.text("jvmFlags").equals(ReadMe.NO_SECRETS);
    }

    /** As in "G1New (GCLocker Initiated GC)". */
    public static String describeCollection(Event event) {
        return event.text("name") + " (" + event.text("cause") + ')';
    }

    public record DumpReason(String reason) {}

    public record MetaspaceOOM(long time, Supplier<Stack> stackTrace) {}

    public record GCHeapConfiguration(long maxSize) {}

    public record GCHeapSummary(long time, long gcId, String when, long heapUsed) {
        public boolean isAfter() {
            return when.equals("After GC");
        }
    }

    public record GarbageCollection(long time, Duration duration, long gcId, String name, String cause) {}

    public record GCLocker(Duration duration, Supplier<Stack> stackTrace) {}

    public record OldObjectSample(long time, Duration objectAge, Supplier<Stack> stackTrace) {}

    public record AllocationRequiringGC(long time, long size, Supplier<Stack> stackTrace) {}

    public record ObjectAllocationSample(
            long weight, String objectClass, String eventThread, Supplier<Stack> stackTrace) {}

    public record ObjectAllocationInNewTLAB(
            long tlabSize, String objectClass, String eventThread, Supplier<Stack> stackTrace) {}

    public record ObjectAllocationOutsideTLAB(
            long time, long allocationSize, String objectClass, String eventThread, Supplier<Stack> stackTrace) {}

    public record ExecutionSample(String sampledThread, Supplier<Stack> stackTrace) {}

    public record NativeMethodSample(String sampledThread, Supplier<Stack> stackTrace) {}

    public record JavaMonitorEnter(Duration duration, String monitorClass, Supplier<Stack> stackTrace) {}

    public record ThreadPark(Duration duration, String parkedClass, Supplier<Stack> stackTrace) {}

    public record ThreadStart(long time, long thread, Supplier<Stack> stackTrace) {}

    public record ThreadEnd(long thread) {}
}
