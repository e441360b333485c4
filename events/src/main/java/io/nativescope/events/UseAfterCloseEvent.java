package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.UseAfterClose")
@Label("Use After Close")
@Description("A handle was used after it, or one that it depends on, was closed")
@Category({"Nativescope", "Handles"})
public final class UseAfterCloseEvent extends ClosedHandleEvent {}
