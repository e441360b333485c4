package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.MpiBufferCollected")
@Label("MPI Buffer Collected")
@Description("A buffer was collected while its request was active")
@Category({"Nativescope", "MPI"})
public final class MpiBufferCollectedEvent extends FaultEvent {}
