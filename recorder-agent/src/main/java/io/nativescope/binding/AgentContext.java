package io.nativescope.binding;

import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.options.Options;
import io.nativescope.recording.Flusher;

/**
 * What the code that watches a library works with.
 *
 * @param housekeeper runs periodic chores
 * @param attached whether the agent joined a JVM that was already running
 */
public record AgentContext(
        Ledger ledger,
        Options options,
        ThisJvm jvm,
        AgentErrors errors,
        Worker housekeeper,
        Flusher flusher,
        JdkInternals internals,
        boolean attached) {}
