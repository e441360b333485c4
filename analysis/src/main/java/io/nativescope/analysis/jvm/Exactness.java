package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;

/**
 * How far a site's figures can be trusted.
 *
 * @param error the standard error that sampling gives them, as a part of their size
 */
public record Exactness(boolean isEstimate, double error) {
    /** A block of this size may go unsampled though all its like were, and nothing in the samples shows that. */
    private static final long LEAST_ERROR_BYTES = 64 << 10;

    /** Samples of blocks differ much in weight, so their number alone would promise too much. */
    public static Exactness of(AgentEvents.BlockSnapshot blocks, boolean wasSampled) {
        double error =
                (double) Math.max(blocks.error(), wasSampled ? LEAST_ERROR_BYTES : 0) / Math.max(1, blocks.bytes());
        return new Exactness(blocks.isEstimate(), Math.max(error, of(true, blocks.samples(), blocks.blocks()).error));
    }

    static Exactness of(boolean isEstimate, long samples, long population) {
        return new Exactness(
                isEstimate, Math.sqrt(Math.max(0, 1.0 / Math.max(1, samples) - 1.0 / Math.max(1, population))));
    }
}
