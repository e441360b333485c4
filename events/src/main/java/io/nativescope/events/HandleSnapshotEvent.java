package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

@Name("nativescope.HandleSnapshot")
@Label("Handle Snapshot")
@Description("Counts for the handles that one site has opened since watching began")
@Category({"Nativescope", "Handles"})
public final class HandleSnapshotEvent extends NativescopeEvent {
    @Label("Snapshot")
    public long snapshot;

    @Label("Kind")
    public String kind;

    @Label("Site Id")
    public int siteId;

    @Label("Site")
    public String site;

    @Label("Opened")
    public long opened;

    @Label("Closed")
    public long closed;

    @Label("Live")
    public long live;

    @Label("Confirmed Live")
    @Description("Live handles that are known to come from this site. The rest of Live is an estimate.")
    public long confirmed;

    @Label("Settled")
    @Description("If Live is an estimate, the part of it that is more than a second or two old, which is much steadier")
    public long settled;

    @Label("Lost")
    @Description("Confirmed live handles that can no longer be closed, as when their Java objects were collected")
    public long lost;

    @Label("Forgotten")
    @Description("Confirmed live handles whose owners the program has closed, and which the library did not free")
    public long forgotten;

    @Label("Freed Late")
    @Description("Of Closed, those that were left to a cleaner or a finalizer")
    public long late;

    @Label("Confirmed Freed Late")
    @Description("Those that are known to come from this site. The rest of Freed Late is an estimate.")
    public long confirmedLate;

    @Label("Live Size")
    @Description("The native memory behind the live handles, if the probe tells it")
    @DataAmount
    public long liveSize;

    @Label("Size Freed Late")
    @Description("The bytes that were behind the handles which a cleaner or a finalizer freed")
    @DataAmount
    public long lateSize;

    @Label("Live Count")
    @Description("Live, for charts")
    public int level;

    @Label("Opens")
    @Description("The change in Opened since this site's last snapshot")
    public int opens;

    @Label("Closes")
    @Description("The change in Closed since this site's last snapshot")
    public int closes;

    @Label("Left Open")
    @Description("The change in Live since this site's last snapshot")
    public int leftOpen;

    @Label("Oldest Age")
    @Timespan(Timespan.MILLISECONDS)
    public long oldestAge;

    @Label("Examples")
    @Description("Paths or names of a few live handles, one on each line")
    public String examples;

    @Label("Last Uses")
    @Description(
            "For each place that used followed handles last, a line such as 7:41:40:3 with its site's id, the handles, the"
                    + " settled ones and the lost ones. If they were searched for, a colon and Held By follow, with tabs between the fields.")
    public String lastUses;

    @Label("Opened by a Library")
    @Description("Whether they were followed, and the application has no part in the call that opened them")
    public boolean openedByLibrary;

    @Label("Held By")
    @Description("The fields that lead from a root to most of those that were searched for, one on each line")
    public String heldBy;

    @Label("Dropped")
    @Description("Whether nothing referred to most of those that were searched for")
    public boolean dropped;
}
