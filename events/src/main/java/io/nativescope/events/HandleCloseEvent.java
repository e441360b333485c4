package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

@Name("nativescope.HandleClose")
@Label("Handle Close")
@Description("One handle was closed")
@Category({"Nativescope", "Handles"})
@Enabled(false)
@StackTrace(true)
public final class HandleCloseEvent extends NativescopeEvent {
    @Label("Kind")
    public String kind;

    @Label("Handle")
    public long handle;
}
