package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.Router;
import java.util.List;

/** Something that {@code top} ranks. */
public interface Subject {
    /** Asks for the events that it needs beside those of the analysis. */
    default void listen(Router router) {}

    List<Table> tables(Analysis analysis);
}
