package io.nativescope.analysis.stack;

import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Short names for stacks, which differ wherever the user's part of the stacks does. */
public final class Places {
    private final Map<List<Frame>, String> names = new HashMap<>();

    public Places(Collection<Stack> stacks) {
        stacks.stream()
                .filter(stack -> stack.lead().isPresent())
                .collect(Collectors.groupingBy(
                        stack -> stack.lead().orElseThrow(), Collectors.mapping(Places::path, Collectors.toSet())))
                .forEach((lead, paths) -> name(paths, 1, brief(lead)));
    }

    /** The leading line, its callers, and last the site if that is another line. */
    private static List<Frame> path(Stack stack) {
        List<Frame> path =
                new ArrayList<>(stack.decisive().mapToObj(stack.frames()::get).toList());
        if (stack.caller().isPresent()) {
            path.add(path.remove(0));
        }
        return path;
    }

    /** Adds a frame to the name only where the paths part. */
    private void name(Set<List<Frame>> paths, int depth, String name) {
        if (paths.size() == 1) {
            names.put(paths.iterator().next(), name);
            return;
        }
        Map<Optional<Frame>, Set<List<Frame>>> branches = paths.stream()
                .collect(Collectors.groupingBy(path -> path.stream().skip(depth).findFirst(), Collectors.toSet()));
        branches.forEach((frame, branch) -> name(
                branch,
                depth + 1,
                name
                        + frame.filter(any -> branches.size() > 1)
                                .map(other -> " via " + brief(other))
                                .orElse("")));
    }

    /** As in "Reader.length:24 via Import.run:61". It is empty for a stack with no frames. */
    public String of(Stack stack) {
        return stack.lead()
                .map(lead -> names.getOrDefault(path(stack), brief(lead)))
                .orElse("");
    }

    private static String brief(Frame frame) {
        return frame.function() + (frame.line() > 0 ? ":" + frame.line() : "");
    }
}
