package io.nativescope.analysis.jvm;

import io.nativescope.analysis.stack.Stack;

/** The handles of one site in one JVM, at its last snapshot. */
public record SiteHandles(
        String kind, Stack stack, long live, long opened, long bytes, boolean collectable, boolean estimated) {}
