package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

@Name("nativescope.HandleOpen")
@Label("Handle Open")
@Description("One handle was opened")
@Category({"Nativescope", "Handles"})
@Enabled(false)
@StackTrace(true)
public final class HandleOpenEvent extends NativescopeEvent {
    @Label("Kind")
    public String kind;

    @Label("Handle")
    public long handle;

    @Label("Name")
    @Description("The handle's path or name, if it has one")
    public String name;
}
