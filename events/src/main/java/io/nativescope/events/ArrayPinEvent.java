package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;

@Name("nativescope.ArrayPin")
@Label("Critical Section")
@Description("Native code held an array or a string critical, from its outermost get to its last release")
@Category({"Nativescope", "Pinning"})
@Threshold("10 ms")
@StackTrace(true)
public final class ArrayPinEvent extends NativescopeEvent {
    @Label("Site")
    public String site;

    @Label("Library")
    public String library;

    @Label("Symbol")
    public String symbol;

    @Label("Array")
    @Description("The type and length of what was released last")
    public String array;
}
