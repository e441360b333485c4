package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents.BlockSnapshot;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * The Java stacks whose blocks come from one place in native code. A function that leaks in every call does so as surely when each
 * of its callers calls it only once, so thresholds apply to their total.
 */
public record NativeSite(List<SiteSeries<BlockSnapshot>> callers) {
    /** What a class or a library does as it is loaded happens once, and stays apart. */
    public static List<NativeSite> all(Jvm jvm) {
        return jvm.blocks().live().stream()
                .collect(Collectors.groupingBy(site -> key(jvm, site.last()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(NativeSite::new)
                .toList();
    }

    private static Object key(Jvm jvm, BlockSnapshot last) {
        Stack stack = jvm.stack(last.siteId());
        List<NativeFrame> nativeStack = jvm.blocks().mainStack(last.siteId());
        return !stack.hasJavaFrames() || stack.isInInitialiser() || stack.isLoadingLibrary()
                ? last.siteId()
                : List.of(last.kind(), last.library(), nativeStack.isEmpty() ? stack.site() : nativeStack);
    }

    public long total(ToLongFunction<BlockSnapshot> figure) {
        return callers.stream().map(SiteSeries::last).mapToLong(figure).sum();
    }

    /**
     * The lines at which all blocks count as lost. Old copies of a pointer, on stacks and in registers, make a few lost blocks look
     * held, and those may be all that one of the line's callers has.
     */
    public Set<Optional<Frame>> linesThatLoseAll(Jvm jvm) {
        Map<Optional<Frame>, Long> surplus = callers.stream()
                .map(SiteSeries::last)
                .collect(Collectors.toMap(
                        last -> jvm.stack(last.siteId()).site(),
                        last -> 10 * last.lostBlocks() - 9 * last.blocks(),
                        Long::sum));
        surplus.values().removeIf(blocks -> blocks < 0);
        return surplus.keySet();
    }
}
