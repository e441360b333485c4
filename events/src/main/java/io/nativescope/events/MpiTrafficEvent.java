package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.MpiTraffic")
@Label("MPI Traffic")
@Description("The requests of one site with one peer since the last snapshot. Sampled counts are scaled up.")
@Category({"Nativescope", "MPI"})
public final class MpiTrafficEvent extends NativescopeEvent {
    @Label("Operation")
    public String operation;

    @Label("Peer")
    @Description("The other rank or the root. -1 is any, -2 is PROC_NULL, and -3 is none.")
    public int peer;

    @Label("Site Id")
    public int siteId;

    @Label("Site")
    public String site;

    @Label("Posts")
    public double posts;

    @Label("Left Pending")
    @Description("The change in the number that are neither completed nor freed")
    public double leftPending;
}
