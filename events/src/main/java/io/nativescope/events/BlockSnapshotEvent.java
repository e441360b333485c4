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

    @Label("Standard Error")
    @Description("How far sampling may have put the bytes off")
    @DataAmount
    public long error;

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

    @Label("Releasable")
    @Description("Whether that class also has a method such as close")
    public boolean releasable;

    @Label("Blocks Freed Late")
    @Description("Those that a cleaner or a finalizer has freed since watching began, though the program could have")
    public long lateBlocks;

    @Label("Bytes Freed Late")
    @DataAmount
    public long lateBytes;

    @Label("Freed Late at Once")
    @Description("The most of those bytes that have waited for one collection")
    @DataAmount
    public long lateAtOnce;

    @Label("Arena")
    @Description("Whether these mappings were made as an allocator makes them: reserved first, and used bit by bit")
    public boolean arena;

    @Label("Native Stacks")
    @Description("The id, bytes and blocks of the largest native stacks, as in 7:4096:2 3:64:1")
    public String nativeStacks;

    @Label("Calls Made")
    @Description(
            "For the blocks that a test has lost: how often it called the native function in whose library they were allocated")
    public long callsMade;
}
