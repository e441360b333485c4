package io.nativescope.analysis;

import java.util.List;

/** All that the analysis has to say. Findings come worst first. */
public record Report(List<Recorded> recordings, List<Finding> findings) {}
