package io.nativescope.analysis.rule;

import io.nativescope.analysis.jvm.Jvm;
import java.util.List;

/** A rule that sees what finer ones see too. It is told their findings, so that a fault is reported once. */
public abstract class CoarseRule extends Rule {
    /** What a rule looks at, from finer to coarser. Handles are finer than any of these. */
    public enum Net {
        /** The JVM's heap and threads. */
        JVM,
        BLOCKS,
        PROCESS,
        /** How the process ended. */
        ENDING
    }

    private final Net net;

    protected CoarseRule(About about, Net net, Threshold... thresholds) {
        super(about, thresholds);
        this.net = net;
    }

    /** Returns what is left to say about one JVM. It may add what it knows to the {@code finer} findings. */
    public abstract List<Draft> judge(Jvm jvm, Thresholds limits, List<Draft> finer);

    @Override
    public final List<Draft> judge(Jvm jvm, Thresholds limits) {
        return judge(jvm, limits, List.of());
    }

    public final Net net() {
        return net;
    }
}
