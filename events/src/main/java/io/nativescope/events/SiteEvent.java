package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.Site")
@Label("Site")
@Description("A stack that other events refer to by id, once in each chunk")
@Category({"Nativescope", "Recording"})
public final class SiteEvent extends NativescopeEvent {
    @Label("Site Id")
    public int siteId;

    @Label("Site")
    @Description("The first frame with a line number outside the JDK and the watched libraries")
    public String site;

    @Label("Caller")
    @Description("The first frame in the application's own code. Empty if that is the site, or there is none.")
    public String caller;

    @Label("Stack")
    @Description("One frame on each line, the innermost first")
    public String stack;

    @Label("Native Stack")
    @Description("For what native code opens or leaves to a cleaner, its frames as in the event Native Stack")
    public String nativeStack;

    @Label("Jar")
    @Description(
            "The library that holds the site or, for JNI's kinds, the native method. Empty for the program's own code.")
    public String jar;

    @Label("Tests")
    @Description(
            "The test that it arose in, as Class#method. Several, one on each line, ran at once, and it is not known which it was.")
    public String tests;

    @Label("Last Use")
    @Description("Whether a handle was only used here. Which of those are recorded differs from run to run.")
    public boolean lastUse;
}
