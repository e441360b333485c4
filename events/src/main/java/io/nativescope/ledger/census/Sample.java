package io.nativescope.ledger.census;

import io.nativescope.ledger.sites.Site;

/**
 * Some handles of one site that have a record, and those that they stand for.
 *
 * @param unrecorded how many more they stand for that have no record
 * @param stackless how many more they stand for that are counted at their opener's site without a stack
 * @param bytes their size together, or 0 if that is not known
 * @param since when the oldest was opened, on the {@link Clock}, or 0 if that is not known
 */
public record Sample(Site site, long handles, long unrecorded, long stackless, long bytes, long since) {
    Sample plus(Sample other) {
        return new Sample(
                site,
                handles + other.handles,
                unrecorded + other.unrecorded,
                stackless + other.stackless,
                bytes + other.bytes,
                0);
    }
}
