package io.nativescope.analysis.trend;

/** A value at a time in milliseconds since the epoch. */
public record Point(long time, long value) {}
