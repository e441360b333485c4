package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.Deadlock")
@Label("Deadlock")
@Description("One thread in a cycle of threads that wait for each other's locks")
@Category({"Nativescope", "Threads"})
public final class DeadlockEvent extends NativescopeEvent {
    @Label("Cycle")
    @Description("The lowest thread id in the cycle")
    public long cycle;

    @Label("Thread Id")
    public long threadId;

    @Label("Thread Name")
    public String threadName;

    @Label("Holds")
    public String holds;

    @Label("Wants")
    public String wants;

    @Label("Stack")
    @Description("One frame on each line, the innermost first")
    public String stack;

    @Label("Ended")
    @Description("Whether the cycle has been broken, as by an interrupt")
    public boolean ended;
}
