package io.nativescope.analysis;

import io.nativescope.analysis.jvm.RecordedJvm;
import java.util.List;

/** All that the analysis has to say. Findings come worst first. */
public record Report(List<RecordedJvm> recordings, List<Finding> findings) {}
