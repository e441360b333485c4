package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.PinMismatch")
@Label("Pin Mismatch")
@Description("A JNI release named another array or pointer, or was of the wrong sort")
@Category({"Nativescope", "Pinning"})
public final class PinMismatchEvent extends FaultEvent {}
