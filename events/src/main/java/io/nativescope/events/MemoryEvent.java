package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.Memory")
@Label("Process Memory")
@Description("The size of the process beside what may explain it. A figure that this JVM cannot tell is 0.")
@Category({"Nativescope", "Memory"})
public final class MemoryEvent extends NativescopeEvent {
    @Label("Resident")
    @DataAmount
    public long resident;

    @Label("Anonymous")
    @Description("Private memory, resident or swapped out. It leaves out mapped files.")
    @DataAmount
    public long anonymous;

    @Label("Heap Used")
    @DataAmount
    public long heapUsed;

    @Label("Heap Committed")
    @DataAmount
    public long heapCommitted;

    @Label("Heap Touched")
    @Description("An estimate of how much of the heap is resident, from the most that each of its parts has held")
    @DataAmount
    public long heapTouched;

    @Label("Classes and Code")
    @DataAmount
    public long nonHeap;

    @Label("Direct Buffers")
    @DataAmount
    public long direct;

    @Label("Handles and Pins")
    @Description("All that are live in the ledger")
    public double handles;

    @Label("Threads")
    public int threads;
}
