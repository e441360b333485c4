package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.ArrayOverrun")
@Label("Array Overrun")
@Description("Native code wrote before or after an array")
@Category({"Nativescope", "Pinning"})
public final class ArrayOverrunEvent extends FaultEvent {}
