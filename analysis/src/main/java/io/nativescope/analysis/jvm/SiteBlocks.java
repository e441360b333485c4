package io.nativescope.analysis.jvm;

import io.nativescope.analysis.memory.Blocks;
import io.nativescope.analysis.stack.Stack;
import java.util.List;

/** The live blocks of one site in one JVM, at its last snapshot. */
public record SiteBlocks(String kind, String library, Stack stack, boolean estimated, List<Blocks.Share> shares) {}
