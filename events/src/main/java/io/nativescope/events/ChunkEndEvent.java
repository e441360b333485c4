package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;

@Name("nativescope.ChunkEnd")
@Label("Chunk End")
@Description("A chunk ended, after a last snapshot")
@Category({"Nativescope", "Recording"})
@Period("endChunk")
public final class ChunkEndEvent extends NativescopeEvent {
    @Label("Ending")
    @Description("How the JVM is ending: exit, exit-with-hooks-running, halt or a signal's name. Empty if it runs on.")
    public String ending;
}
