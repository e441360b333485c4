package io.nativescope.malloc;

/** The C library's functions. Text is UTF-8, and a stack, a trace or a library is the address of a record. */
final class MallocHooks {
    private MallocHooks() {}

    /** Puts the hooks in place. Returns why it cannot, or nothing. {@code ownThread} is the caller's JavaThread. */
    static native byte[] install(boolean exact, long maxMemory, long ownThread);

    /** False if they cannot be taken here, or if a stack has been left out for lack of room. */
    static native boolean takesJavaStacks();

    static native boolean wrapsUnsafe();

    static native boolean countsLocalReferences();

    /** The fields of {@link Descriptors}. */
    static native long[] countDescriptors();

    /** How often an open has failed because the process had too many. */
    static native long refusedDescriptors();

    /** Whether a block has been left out for lack of room. */
    static native boolean overflowed();

    /** Adjusts the sampling rates. Call it once a second. */
    static native void tick();

    /** Hooks the libraries that no call from Java has loaded. It waits while any library's constructor runs. */
    static native void watchNewLibraries();

    /** Keeps a library's function names readable, though its file may be deleted. */
    static native void keepSymbols(String path);

    /** Marks the blocks that nothing points to. Returns why it cannot, or nothing. */
    static native byte[] searchForLostBlocks(boolean swapping);

    /** With those that are garbage. Null if the JVM does not let its heap be walked. */
    static native Object[] instancesOf(Class<?> type);

    /** Adds up the live blocks, and returns the number of rows. Only one thread at a time may do that. What
     * was freed late is in the next {@code complete} census, and in no other. */
    static native int takeCensus(boolean complete);

    /** A census of the blocks from this era on that have been found to be lost, and have not been dismissed. */
    static native int takeCensusOfLost(int era);

    static native void dismiss(long stack, long trace);

    /** Whether a block from this era on is live, and could be found to be lost. */
    static native boolean mayHaveLost(int era);

    /** Returns the number that blocks get from now on. */
    static native int beginEra();

    /** The fields of a {@link CensusRow}. */
    static native long[] censusRow(int index);

    static native void endCensus();

    /** The fields of {@link Regions}, or none if the kernel does not tell. */
    static native long[] account();

    /** Whether blocks have fences, and wait in quarantine. */
    static native boolean inspects();

    /** Whether every native function that has been bound since the start is entered through a thunk. */
    static native boolean namesCalls();

    /** Whether a block has had no fence, for the sake of their limit. */
    static native boolean leftOutFences();

    /** Moves the fence of a block that the JDK has rounded up, or padded before this address. */
    static native void narrow(long address, long size, long alignment);

    /** An address to call in place of a function's, so that the blocks are inspected around the call. */
    static native long thunk(long function);

    /** Whether a thunk has been entered since this was last asked. */
    static native boolean hasCalled();

    /** Looks for damage to any block. Call it once a second. Unless {@code now} is set, it keeps to a budget. */
    static native void sweep(boolean now);

    /** The fields of a {@link MemoryFaults.Row}: the newest for 0, and otherwise the one before. None if there is no more. */
    static native long[] fault(long previous);

    /** Lets the thread that made a fault go on. */
    static native void markRecorded(long fault);

    /** The innermost frames, for {@code NativeLibrary.stack}. */
    static native byte[] javaStack(long stack, int depth);

    /** As in {@code NativeStackEvent}. */
    static native byte[] nativeStack(long trace);

    static native byte[] libraryName(long library);
}
