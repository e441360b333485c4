package io.nativescope.events;

import jdk.jfr.Description;
import jdk.jfr.Label;

/** A wrong call. It is written when a site first makes it, and again with each snapshot in which its count rose. */
public abstract class FaultEvent extends NativescopeEvent {
    @Label("Kind")
    public String kind;

    @Label("Problem")
    @Description("What went wrong, in words that are the same each time")
    public String problem;

    @Label("Site Id")
    public int siteId;

    @Label("Site")
    public String site;

    @Label("Count")
    @Description("How often this site has had this problem since watching began")
    public long count;

    @Label("Calls")
    @Description("The change in Count since this site's last event")
    public double calls;

    @Label("Detail")
    @Description("The particulars of the first occurrence")
    public String detail;

    @Label("Native Stack")
    @Description("Where native code made the call, or where its damage was found, as in the event Native Stack")
    public String nativeStack;

    protected FaultEvent() {}
}
