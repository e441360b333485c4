package io.nativescope.analysis.event;

import java.time.Duration;

/** What is live at one site at one time. Handles are counted one by one, and blocks in bytes. */
public sealed interface SiteSnapshot permits AgentEvents.HandleSnapshot, AgentEvents.BlockSnapshot {
    long time();

    /** Rises by one each time that the agent writes its sites. */
    long sequence();

    long siteId();

    /** The live handles, or the live bytes. */
    long level();

    /** What cleaners and finalizers have freed so far, in the same unit. */
    long late();

    boolean isInBytes();

    /** The part of an estimated level that is more than a second or two old, or 0 if that is not known. */
    long settled();

    /** How many of the live things have a record. The rest is an estimate. */
    long samples();

    boolean isEstimate();

    Duration oldestAge();
}
