package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

@Name("nativescope.HandleHistory")
@Label("Handle History")
@Description("A site's live count since it was first seen, once in each chunk, so that growth outlives old chunks")
@Category({"Nativescope", "Handles"})
public final class HandleHistoryEvent extends NativescopeEvent {
    @Label("Site Id")
    public int siteId;

    @Label("Span")
    @Description("How long before this event the first slice began")
    @Timespan(Timespan.MILLISECONDS)
    public long span;

    @Label("Slice")
    @Timespan(Timespan.MILLISECONDS)
    public long slice;

    @Label("Ranges")
    @Description(
            "The lowest and highest live count in each slice, as in 0-4 3-9. For blocks of native memory, it is kB.")
    public String ranges;
}
