package io.nativescope.events;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;

@Name("nativescope.Snapshot")
@Label("Snapshot")
@Description("The ledger was written out. Its period sets how often that happens.")
@Category({"Nativescope", "Recording"})
@Period("10 s")
public final class SnapshotEvent extends NativescopeEvent {
    @Label("Snapshot")
    @Description("Counts up from 1")
    public long snapshot;

    @Label("Complete")
    @Description("Whether every site with live handles was written. Otherwise only those that changed were.")
    public boolean complete;

    @Label("Ledger Size")
    @DataAmount
    public long ledgerSize;

    @Label("Tests")
    @Description("How many tests have begun")
    public long tests;
}
