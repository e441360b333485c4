package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("nativescope.Kind")
@Label("Handle Kind")
@Description("Describes a kind of handle, once in each chunk")
@Category({"Nativescope", "Handles"})
public final class KindEvent extends NativescopeEvent {
    @Label("Kind")
    public String kind;

    @Label("Noun")
    @Description("What a report calls one handle of this kind")
    public String noun;

    @Label("Advice")
    @Description("What to do about a leak")
    public String advice;

    @Label("Family")
    @Description("handle, pin, reference, request, segment, block, descriptor, local, thread or class")
    public String family;

    @Label("Unit")
    @Description("What the counts count: handles or bytes")
    public String unit;

    @Label("Collectable")
    @Description("Whether the collector frees these in correct use")
    public boolean collectable;

    @Label("Packages")
    @Description("The Java packages of the library that hands these out, between spaces")
    public String packages;
}
