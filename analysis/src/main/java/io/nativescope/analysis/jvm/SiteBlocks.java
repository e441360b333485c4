package io.nativescope.analysis.jvm;

import io.nativescope.analysis.memory.Blocks;
import io.nativescope.analysis.stack.Stack;
import java.util.List;

/**
 * The live blocks of one site in one JVM at its last snapshot, less what it had before the window.
 *
 * @param exactness how far the bytes can be trusted
 */
public record SiteBlocks(
        Identity jvm, String kind, String library, Stack stack, Exactness exactness, List<Blocks.Share> shares) {}
