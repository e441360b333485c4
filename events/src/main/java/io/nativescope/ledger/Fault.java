package io.nativescope.ledger;

import io.nativescope.events.FaultEvent;
import io.nativescope.ledger.sites.Site;
import java.util.function.Supplier;

/**
 * One problem at one site.
 *
 * @param type makes the event that records it
 * @param problem one of a small, fixed set of phrases, which are part of a finding's fingerprint and never change
 * @param earlier null if nothing came before
 */
public record Fault(
        Supplier<FaultEvent> type, Site site, String problem, String detail, long count, EarlierCalls earlier) {}
