package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.History")
@Label("History")
@Description("A figure since it was first seen, once in each chunk, so that growth outlives old chunks")
@Category({"Nativescope", "Recording"})
public final class HistoryEvent extends NativescopeEvent {
    @Label("Site Id")
    @Description("The site whose live handles or bytes these are, if no figure is named")
    public int siteId;

    @Label("Figure")
    @Description("A figure of the memory account, or empty")
    public String figure = "";

    @Label("Levels")
    @Description(
            "The oldest first: an age in milliseconds, the level then and, if it varied, its lowest and highest before that,"
                    + " as in 9000:4 2000:7:3:9")
    public String levels;
}
