package io.nativescope.analysis.event;

/** The events that a reader makes of what a JVM has left beside its recording. They are named as in {@link AgentEvents}. */
public final class DeathEvents {
    private DeathEvents() {}

    /** A crash log, which a reader has turned into an event. The stack, the site and the caller are as in a {@link AgentEvents.Site}.
     *
     * @param goneHow {@code freed} or {@code unmapped} if that had lately been done to the memory on which it crashed
     */
    public record Crash(
            long time,
            long pid,
            String signal,
            String message,
            String thread,
            String stack,
            String site,
            String caller,
            String nativeStack,
            String log,
            String outOfMemory,
            String goneHow,
            String goneDetail,
            String goneStack,
            String goneSite,
            String goneCaller,
            String goneNativeStack) {}

    /** What a reader has found out about a JVM from its folder: {@code running} or {@code killed}. */
    public record Fate(long pid, String ending) {}
}
