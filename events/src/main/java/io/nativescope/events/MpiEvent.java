package io.nativescope.events;

import jdk.jfr.Description;
import jdk.jfr.Label;

/** What all events about one MPI request share. */
public abstract class MpiEvent extends NativescopeEvent {
    @Label("Operation")
    public String operation;

    @Label("Communicator")
    @Description("COMM_WORLD, COMM_SELF, or the handle of another communicator, a window or a file")
    public String communicator;

    @Label("Peer")
    @Description("The other rank or the root, in that communicator. -1 is any, -2 is PROC_NULL, and -3 is none.")
    public int peer;

    @Label("Tag")
    @Description("-1 is any, and -3 is none")
    public int tag;

    @Label("Site")
    @Description("Where the request was posted")
    public String site;

    protected MpiEvent() {}
}
