package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.Coverage")
@Label("Coverage")
@Description("What is watched, what is not, and what was dropped")
@Category({"Nativescope", "Recording"})
public final class CoverageEvent extends NativescopeEvent {
    @Label("Subject")
    @Description("A library, or a part of the agent")
    public String subject;

    @Label("Status")
    @Description("watched, partly-watched, no-probe, not-watched, dropped or failed")
    public String status;

    @Label("Detail")
    public String detail;

    @Label("Unmatched")
    @Description("Whether all that is wrong is that a probe's lines have matched no method in this JVM")
    public boolean unmatched;

    @Label("Failed")
    @Description("The agent meant to watch this and could not, so a lack of findings proves nothing")
    public boolean failed;
}
