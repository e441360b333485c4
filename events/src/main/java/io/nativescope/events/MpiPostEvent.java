package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

@Name("nativescope.MpiPost")
@Label("MPI Post")
@Description("A request was posted, or a persistent one was started")
@Category({"Nativescope", "MPI"})
@Enabled(false)
@StackTrace(true)
public final class MpiPostEvent extends MpiEvent {
    @Label("Bytes")
    @DataAmount
    public long bytes;
}
