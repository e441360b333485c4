package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;

@Name("nativescope.Jvm")
@Label("Watched JVM")
@Description("The process that was recorded, and how")
@Category({"Nativescope", "Recording"})
@Period("beginChunk")
public final class JvmEvent extends NativescopeEvent {
    @Label("Format")
    @Description("The version of this set of events")
    public int format = 1;

    @Label("Process Id")
    public long pid;

    @Label("Host")
    public String host;

    @Label("Rank")
    @Description("The rank in MPI_COMM_WORLD, or -1 outside an MPI job")
    public int rank;

    @Label("Program")
    @Description("The main class or jar, without its arguments")
    public String program;

    @Label("Java Version")
    public String javaVersion;

    @Label("Collector")
    public String collector;

    @Label("Mode")
    @Description("production or check")
    public String mode;

    @Label("Attached")
    @Description("Whether the agent joined a JVM that was already running")
    public boolean attached;

    @Label("Module")
    @Description("For a build tool's test JVM, the name of its working folder")
    public String module;

    @Label("Service")
    @Description("What the option service names")
    public String service;

    @Label("Labels")
    @Description("What the options label say: a name, a colon and a value on each line")
    public String labels;
}
