package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

@Name("nativescope.BlockSnapshot")
@Label("Native Memory Snapshot")
@Description("The live blocks of native memory that one site has allocated in one library")
@Category({"Nativescope", "Memory"})
public final class BlockSnapshotEvent extends NativescopeEvent {
    @Label("Census")
    @Description("Counts up from 1")
    public long census;

    @Label("Complete")
    @Description("Whether this census wrote every site with live blocks. Otherwise it wrote those that changed.")
    public boolean complete;

    @Label("Kind")
    @Description("malloc, which includes new and Unsafe, or mmap")
    public String kind;

    @Label("Site Id")
    public int siteId;

    @Label("Site")
    public String site;

    @Label("Library")
    public String library;

    @Label("Blocks")
    public int blocks;

    @Label("Bytes")
    @DataAmount
    public long bytes;

    @Label("Footprint")
    @Description("Bytes, and what the allocator adds to each block")
    @DataAmount
    public long footprint;

    @Label("Samples")
    @Description("The blocks that were recorded. If there are more blocks than this, the figures are estimates.")
    public long samples;

    @Label("Calls")
    @Description("How many native calls the samples come from, counted up to 10")
    public long calls;

    @Label("Oldest Age")
    @Timespan(Timespan.MILLISECONDS)
    public long oldestAge;

    @Label("Lost Blocks")
    @Description("Those that nothing points to. Check mode looks for them as the JVM ends.")
    public long lostBlocks;

    @Label("Lost Bytes")
    @DataAmount
    public long lostBytes;

    @Label("Losses")
    @Description("The lost blocks that no other lost block points to")
    public long losses;

    @Label("Losing Calls")
    @Description("How many native calls the losses come from, counted up to 10")
    public long losingCalls;

    @Label("Collectable")
    @Description("Whether a class near the allocation has a cleaner or a finalizer, which may yet free the blocks")
    public boolean collectable;

    @Label("Native Stacks")
    @Description("The id, bytes and blocks of the largest native stacks, as in 7:4096:2 3:64:1")
    public String nativeStacks;
}
