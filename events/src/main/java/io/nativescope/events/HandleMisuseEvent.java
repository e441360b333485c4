package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.HandleMisuse")
@Label("Handle Misuse")
@Description("A handle was closed twice, too early, or by the wrong function, or memory was freed wrongly")
@Category({"Nativescope", "Handles"})
public final class HandleMisuseEvent extends ClosedHandleEvent {}
