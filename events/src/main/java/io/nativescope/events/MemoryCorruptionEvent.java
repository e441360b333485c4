package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.MemoryCorruption")
@Label("Memory Corruption")
@Description("Native code wrote beside a block or into a freed one, or freed one in the wrong way")
@Category({"Nativescope", "Memory"})
public final class MemoryCorruptionEvent extends ClosedHandleEvent {}
