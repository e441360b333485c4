package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.Bound")
@Label("Bounded Memory")
@Description("A probe says that a library limits what it allocates in some of its functions")
@Category({"Nativescope", "Memory"})
public final class BoundEvent extends NativescopeEvent {
    @Label("Functions")
    @Description("How the names of the native functions or Java methods begin, with spaces between")
    public String functions;

    @Label("Limit")
    @Description("What sets the limit")
    public String limit;
}
