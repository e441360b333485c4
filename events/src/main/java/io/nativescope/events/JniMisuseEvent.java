package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.JniMisuse")
@Label("JNI Misuse")
@Description("Native code broke one of JNI's rules")
@Category({"Nativescope", "Pinning"})
public final class JniMisuseEvent extends FaultEvent {}
