package io.nativescope.analysis.stack;

import io.nativescope.terms.Frame;
import io.nativescope.terms.OwnCode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Parses stacks and keeps one copy of each, since a thousand ranks have the same ones. */
public final class Stacks {
    private final Map<String, Frame> frames = new HashMap<>();
    private final Map<Stack, Stack> stacks = new HashMap<>();

    private final List<String> ownPackages;
    private final OwnCode ownCode = new OwnCode();

    /** If there are any {@code ownPackages}, they are the application's code, whatever the agent took for it. */
    public Stacks(List<String> ownPackages) {
        this.ownPackages = List.copyOf(ownPackages);
    }

    /** {@code site} and {@code caller} are frames of the stack, or empty. {@code tests} has a name on each line. */
    public Stack parse(String stack, String site, String caller, String tests) {
        List<String> lines = stack.isEmpty() ? List.of() : List.of(stack.split("\n"));
        List<Frame> parsed = lines.stream()
                .map(line -> frames.computeIfAbsent(line, Frames::parse))
                .toList();
        int blamed = lines.isEmpty() ? -1 : Math.max(0, lines.indexOf(site));
        Frame recorded = frames.get(caller);
        Stack whole = new Stack(parsed, blamed, -1, tests.lines().toList())
                .ownedBy(frame -> ownPackages.isEmpty() ? frame.equals(recorded) : frame.isIn(ownPackages));
        return stacks.computeIfAbsent(whole, same -> same);
    }

    /** Takes what an agent has found to be the application's. */
    public void addOwnCode(String names) {
        ownCode.add(names);
    }

    /** Ask only when all events have been read. */
    public boolean isOwn(Frame frame) {
        return ownPackages.isEmpty() ? ownCode.contains(frame) : frame.isIn(ownPackages);
    }

    /** Gives a caller to a stack that JFR or a crash log took, and so has none. Ask only when all events have been read. */
    public Stack owned(Stack stack) {
        return stack.caller().isPresent() ? stack : stack.ownedBy(this::isOwn);
    }

    /** Reads a stack for which the agent blamed no frame. A thread's, unlike a throwable's, shows hidden classes. */
    public static Stack unblamed(String stack) {
        return Stack.of(stack.lines()
                .map(Frames::parse)
                .filter(frame -> !frame.type().contains("/"))
                .toList());
    }

    public Collection<Stack> all() {
        return stacks.keySet();
    }
}
