package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The memory that one JVM's probes declare to be limited. */
public final class Bounds {
    private final Map<String, String> limitByFunction = new TreeMap<>();

    public Bounds(Router router) {
        router.on(
                AgentEvents.Bound.class,
                bound -> Stream.of(bound.functions().split(" "))
                        .filter(function -> !function.isEmpty())
                        .forEach(function -> limitByFunction.put(function, bound.limit())));
    }

    /** What limits the memory that is allocated with these stacks. The innermost frame that has a bound decides. */
    public Optional<String> of(List<NativeFrame> nativeStack, Stack stack) {
        return Stream.concat(
                        nativeStack.stream().map(NativeFrame::symbol),
                        stack.frames().stream().map(frame -> frame.type() + '.' + frame.method()))
                .flatMap(name -> limitByFunction.entrySet().stream().filter(bound -> name.startsWith(bound.getKey())))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
