package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.OwnCode")
@Label("Own Code")
@Description("Which classes are the application's, once in each chunk and whenever there are more")
@Category({"Nativescope", "Recording"})
public final class OwnCodeEvent extends NativescopeEvent {
    @Label("Names")
    @Description(
            "On each line a package as in a.b.*, one with those below it as in a.b.**, a class, or ! and a class that is left out")
    public String names;
}
