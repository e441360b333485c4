package io.nativescope.analysis;

import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.RecordedJvm;
import java.util.List;

/**
 * All that the analysis has to say. Findings come worst first.
 *
 * @param earlier how many lines have a warning that is left out, as it did not change in the window
 */
public record Report(List<RecordedJvm> recordings, List<Finding> findings, Window window, int earlier) {
    public Report with(List<Finding> others) {
        return new Report(recordings, others, window, earlier);
    }
}
