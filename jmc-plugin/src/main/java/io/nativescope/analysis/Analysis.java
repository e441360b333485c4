package io.nativescope.analysis;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fold. Give it every event whose type it {@link #wants}, then ask for the {@link #report}. */
public final class Analysis {
    public static final String PREFIX = "nativescope.";

    private final Map<Long, Jvm> jvms = new HashMap<>();
    private final Stacks stacks = new Stacks();

    public static boolean wants(String type) {
        return type.startsWith(PREFIX);
    }

    public void accept(Event event) {
        jvms.computeIfAbsent(event.number("jvm"), id -> new Jvm(stacks)).accept(event);
    }

    public Report report(Thresholds thresholds) {
        List<Jvm> inOrder = jvms.values().stream()
                .sorted(Comparator.comparing(Jvm::rank).thenComparing(Jvm::start))
                .toList();
        Findings findings = new Findings(new Fingerprints(stacks.all()));
        for (Jvm jvm : inOrder) {
            jvm.claims(thresholds).forEach(claim -> findings.add(claim, jvm.rank()));
        }
        return new Report(inOrder.stream().map(Jvm::describe).toList(), findings.worstFirst());
    }
}
