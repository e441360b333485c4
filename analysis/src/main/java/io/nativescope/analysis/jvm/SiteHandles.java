package io.nativescope.analysis;

/** The handles of one site in one JVM, at its last snapshot.  */
public record Holding(String kind, Stack stack, long live, long opened, boolean estimated) {}
