package io.nativescope.events;

import jdk.jfr.Description;
import jdk.jfr.Label;

/** A wrong call on a handle, with the close and the open that came before it. A site's id counts only if its text is there. */
public abstract class ClosedHandleEvent extends FaultEvent {
    @Label("Calling Thread")
    public String thread;

    @Label("Closed Kind")
    @Description("The kind of what was closed: the handle itself, or one that it depends on")
    public String closedKind;

    @Label("Close Site Id")
    public int closeSiteId;

    @Label("Closed At")
    public String closeSite;

    @Label("Closed By")
    public String closeThread;

    @Label("Open Site Id")
    public int openSiteId;

    @Label("Opened At")
    public String openSite;

    @Label("Opened By")
    public String openThread;

    @Label("Native Stack of the Free")
    public String closeNativeStack;

    @Label("Native Stack of the Allocation")
    public String openNativeStack;

    protected ClosedHandleEvent() {}
}
