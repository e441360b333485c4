package io.nativescope.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The fold. Give a {@link #source} every event whose type it {@link #wants}, then ask for the {@link #report}. */
public final class Analysis {
    public static final String PREFIX = "nativescope.";

    /** The JDK's events that may hold secrets. The agent's own settings leave them out. */
    static final Set<String> PRIVATE = Set.of(
            "jdk.InitialEnvironmentVariable",
            "jdk.InitialSecurityProperty",
            "jdk.InitialSystemProperty",
            "jdk.JavaAgent",
            "jdk.JavaExceptionThrow",
            "jdk.JVMInformation",
            "jdk.NativeAgent",
            "jdk.ProcessStart",
            "jdk.SystemProcess");

    private static final Set<String> FROM_THE_JDK = Set.of("jdk.GCLocker", "jdk.DumpReason");
    private static final Set<String> PER_CALL = Set.of(
            PREFIX + "HandleOpen",
            PREFIX + "HandleClose",
            PREFIX + "MpiPost",
            PREFIX + "MpiRequest",
            PREFIX + "MpiTraffic");

    private final Map<Long, Jvm> jvms = new HashMap<>();
    private final List<Jvm> withoutAgent = new ArrayList<>();
    private final Stacks stacks = new Stacks();

    public boolean wants(String type) {
        return type.startsWith(PREFIX)
                ? !PER_CALL.contains(type)
                : FROM_THE_JDK.contains(type) || PRIVATE.contains(type) || Heap.EVENTS.contains(type);
    }

    public Source source() {
        return new Source(this);
    }

    public Report report(Thresholds thresholds) {
        List<Jvm> inOrder = Stream.concat(jvms.values().stream(), withoutAgent.stream())
                .sorted(Comparator.comparing(Jvm::rank).thenComparing(Jvm::start))
                .toList();
        Findings findings = new Findings(new Fingerprints(stacks.all()));
        for (Jvm jvm : inOrder) {
            jvm.claims(thresholds).forEach(claim -> findings.add(claim, jvm.rank()));
        }
        return new Report(
                inOrder.stream().filter(Jvm::hasAgent).map(Jvm::describe).toList(), findings.worstFirst());
    }

    /** Every site's handles, in every JVM. */
    public List<Holding> holdings() {
        return jvms.values().stream().flatMap(jvm -> jvm.holdings().stream()).toList();
    }

    /** Every JVM's memory, with or without the agent. */
    public List<MemoryAccount> accounts() {
        return Stream.concat(jvms.values().stream(), withoutAgent.stream())
                .map(Jvm::account)
                .toList();
    }

    Jvm jvm(long id) {
        return jvms.computeIfAbsent(id, key -> new Jvm(stacks, true));
    }

    Jvm jvmWithoutAgent() {
        Jvm jvm = new Jvm(stacks, false);
        withoutAgent.add(jvm);
        return jvm;
    }
}
