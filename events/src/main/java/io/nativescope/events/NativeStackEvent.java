package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.NativeStack")
@Label("Native Stack")
@Description("A native stack that other events refer to by id, once in each chunk")
@Category({"Nativescope", "Recording"})
public final class NativeStackEvent extends NativescopeEvent {
    @Label("Stack Id")
    public int stackId;

    @Label("Frames")
    @Description(
            "A library, a symbol and an offset in the library, between tabs, on each line. The innermost is first."
                    + " Where the library changes, its build id (or else SIZE@MODIFIED, in bytes and milliseconds) and its path follow.")
    public String frames;
}
