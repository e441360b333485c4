package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.HandleTotal")
@Label("Handle Total")
@Description("Counts for one kind of handle since watching began")
@Category({"Nativescope", "Handles"})
public final class HandleTotalEvent extends NativescopeEvent {
    @Label("Kind")
    public String kind;

    @Label("Opened")
    public long opened;

    @Label("Closed")
    public long closed;

    @Label("Live")
    public long live;

    @Label("Live Count")
    @Description("Live, for charts")
    public double level;

    @Label("Opens")
    @Description("The change in Opened since this kind's last event")
    public double opens;

    @Label("Left Open")
    @Description("The change in Live since this kind's last event")
    public double leftOpen;

    @Label("Untracked")
    @Description("Live handles that have no record because the ledger filled")
    public long untracked;

    @Label("Closed Unseen")
    @Description("Closes of handles that were not seen to open, as before an attach. They are not part of Closed.")
    public long closedUnseen;

    @Label("Estimated")
    @Description("Whether some handles were only counted, and had no record. The counts may then be a little off.")
    public boolean estimated;
}
