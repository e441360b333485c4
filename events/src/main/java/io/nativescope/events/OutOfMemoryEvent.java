package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.OutOfMemory")
@Label("Out of Memory")
@Description("An OutOfMemoryError ended a thread, or was made for want of direct memory or threads")
@Category({"Nativescope", "Memory"})
public final class OutOfMemoryEvent extends NativescopeEvent {
    @Label("Message")
    @Description("What ran out, as the JVM words it")
    public String message;

    @Label("Stack")
    @Description("One frame on each line, the innermost first")
    public String stack;
}
