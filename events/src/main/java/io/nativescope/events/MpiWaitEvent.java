package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

@Name("nativescope.MpiWait")
@Label("MPI Wait")
@Description("A request has been waited for, or polled, for two seconds or more")
@Category({"Nativescope", "MPI"})
public final class MpiWaitEvent extends MpiEvent {
    @Label("Site Id")
    public int siteId;

    @Label("Look")
    @Description("The events of one look at the requests share this number")
    public long look;

    @Label("Waited")
    @Timespan(Timespan.MILLISECONDS)
    public long waited;

    @Label("Polled")
    @Description("Whether the program tests the request again and again, and does not block")
    public boolean polled;
}
