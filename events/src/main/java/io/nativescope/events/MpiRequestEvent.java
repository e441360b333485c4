package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;

@Name("nativescope.MpiRequest")
@Label("MPI Request")
@Description("A request, from its post or start until the program learnt of its end")
@Category({"Nativescope", "MPI"})
@Enabled(false)
@Threshold("0 ms")
public final class MpiRequestEvent extends MpiEvent {
    @Label("Bytes")
    @DataAmount
    public long bytes;

    @Label("Outcome")
    @Description("completed, cancelled, freed or failed")
    public String outcome;
}
