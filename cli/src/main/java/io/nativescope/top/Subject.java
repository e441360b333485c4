package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Event;
import java.util.List;
import java.util.Set;

/** Something that {@code top} ranks. It takes the events that it names beside those of the analysis. */
public interface Subject {
    Set<String> events();

    void accept(Event event);

    List<Table> tables(Analysis analysis);
}
