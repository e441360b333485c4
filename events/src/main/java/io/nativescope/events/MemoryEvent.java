package io.nativescope.events;

import io.nativescope.terms.Figures;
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

    @Label("Direct Buffer Limit")
    @DataAmount
    public long directLimit;

    @Label("Handles and Pins")
    @Description("All that are live in the ledger")
    public double handles;

    @Label("Threads")
    public int threads;

    @Label("Pooled Threads")
    @Description("The threads of the four largest pools that have a maximum")
    public int pooledThreads;

    @Label("Heap Resident")
    @DataAmount
    public long heapResident;

    @Label("Thread Stacks")
    @DataAmount
    public long stacks;

    @Label("Other JVM Memory")
    @Description("The collector's tables, the compilers' memory, JFR's buffers, the agent's records and the like")
    @DataAmount
    public long jvmOther;

    @Label("Mapped Files")
    @Description("The resident part of mapped files and libraries, which the kernel can drop")
    @DataAmount
    public long mapped;

    @Label("Shared Memory")
    @Description("The resident part of shared memory, and of mapped files in a file system such as tmpfs")
    @DataAmount
    public long shared;

    @Label("Live malloc")
    @Description("What libraries have taken with malloc, new or an anonymous mmap, and not given back")
    @DataAmount
    public long malloc;

    @Label("Live malloc by Library")
    @Description("A library and its bytes, with a tab between, on each line")
    public String mallocByLibrary;

    @Label("Kept by the Allocator")
    @Description("Memory that has been freed, and that glibc has not given back to the system")
    @DataAmount
    public long allocatorKept;

    @Label("Container Limit")
    @DataAmount
    public long containerLimit;

    @Label("Container Use")
    @Description("What all of the container's processes use, less the caches that the kernel can drop")
    @DataAmount
    public long containerUsed;

    @Label("Metaspace")
    @DataAmount
    public long metaspace;

    @Label("Metaspace Limit")
    @DataAmount
    public long metaspaceLimit;

    @Label("File Descriptors")
    public double descriptors;

    @Label("File Descriptor Limit")
    public double descriptorLimit;

    public Figures figures() {
        return new Figures(
                resident,
                anonymous,
                mapped,
                shared,
                heapResident,
                heapTouched,
                heapCommitted,
                stacks,
                direct,
                nonHeap,
                jvmOther,
                allocatorKept,
                malloc,
                threads,
                pooledThreads);
    }
}
