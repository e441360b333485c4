package io.nativescope.events;

import java.util.concurrent.ThreadLocalRandom;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.StackTrace;

/** What all events share. Most are written by a periodic hook, whose own stack says nothing. */
@Category("Nativescope")
@StackTrace(false)
public abstract class NativescopeEvent extends Event {
    private static final long THIS_JVM = ThreadLocalRandom.current().nextLong(1, 1L << 53);

    @Label("JVM Id")
    @Description("A random number that tells this JVM's events from those of any other")
    public long jvm = THIS_JVM;

    protected NativescopeEvent() {}

    /** The value of {@link #jvm} in this JVM's events. */
    public static long thisJvm() {
        return THIS_JVM;
    }
}
