package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

@Name("nativescope.PinSnapshot")
@Label("Critical Section Totals")
@Description("All the critical sections of one native function since watching began, however short")
@Category({"Nativescope", "Pinning"})
public final class PinSnapshotEvent extends NativescopeEvent {
    @Label("Library")
    public String library;

    @Label("Symbol")
    public String symbol;

    @Label("Count")
    public long count;

    @Label("Total Time")
    @Timespan
    public long total;

    @Label("Sections")
    @Description("The change in Count since this function's last event")
    public double sections;

    @Label("Time Held")
    @Description("The change in Total Time since this function's last event")
    @Timespan
    public long timeHeld;
}
