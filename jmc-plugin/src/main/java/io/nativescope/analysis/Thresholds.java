package io.nativescope.analysis;

/**
 * Where the rules draw their lines.
 *
 * @param minGrowth the least rise in a site's live count that can be called growth
 */
public record Thresholds(long minGrowth) {
    public static final Thresholds DEFAULT = new Thresholds(10);
}
