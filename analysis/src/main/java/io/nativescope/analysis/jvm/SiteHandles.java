package io.nativescope.analysis.jvm;

import io.nativescope.analysis.stack.Stack;

/** The handles of one site in one JVM at its last snapshot, less those that it had before the window. */
public record SiteHandles(
        Identity jvm,
        String kind,
        Stack stack,
        long live,
        long opened,
        long bytes,
        boolean collectable,
        Exactness exactness) {}
