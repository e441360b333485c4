package io.nativescope.analysis.stack;

/** A stack, and its part in a finding. */
public record LabelledStack(String label, Stack stack) {}
