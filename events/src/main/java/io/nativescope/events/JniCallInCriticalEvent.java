package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.JniCallInCritical")
@Label("JNI Call in Critical Section")
@Description("Native code called another JNI function inside a critical section")
@Category({"Nativescope", "Pinning"})
public final class JniCallInCriticalEvent extends FaultEvent {}
