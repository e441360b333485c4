package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.MpiSnapshot")
@Label("MPI Snapshot")
@Description("The counts of this rank's requests")
@Category({"Nativescope", "MPI"})
public final class MpiSnapshotEvent extends NativescopeEvent {
    @Label("Look")
    @Description("The MPI Wait events with this number are all the waits that were going on")
    public long look;

    @Label("Posted")
    public long posted;

    @Label("Live")
    public long live;
}
