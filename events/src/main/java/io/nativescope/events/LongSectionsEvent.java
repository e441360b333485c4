package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

@Name("nativescope.LongSections")
@Label("Long Critical Sections")
@Description("The critical sections of 10 ms or more at one site since watching began")
@Category({"Nativescope", "Pinning"})
public final class LongSectionsEvent extends NativescopeEvent {
    @Label("Revision")
    @Description("Counts up with each change")
    public long revision;

    @Label("Site Id")
    public int siteId;

    @Label("Site")
    public String site;

    @Label("Library")
    public String library;

    @Label("Symbol")
    public String symbol;

    @Label("Array")
    @Description("The type and length of the array in the longest section")
    public String array;

    @Label("Array Size")
    @DataAmount
    public long arraySize;

    @Label("Count")
    @Description("Sections that have ended")
    public long count;

    @Label("Still Held")
    @Description("Sections that have not")
    public long stillHeld;

    @Label("Longest")
    @Timespan
    public long longest;

    @Label("Waited for a Core")
    @Description(
            "How much less Longest would be without the time for which threads had no core, or the process was paused")
    @Timespan
    public long waitedForCore;

    @Label("Total Time")
    @Timespan
    public long total;
}
