package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.MpiBufferRace")
@Label("MPI Buffer Race")
@Description("A send buffer changed before completion, or an active receive overlapped another request")
@Category({"Nativescope", "MPI"})
public final class MpiBufferRaceEvent extends FaultEvent {}
