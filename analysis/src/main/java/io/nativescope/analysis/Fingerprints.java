package io.nativescope.analysis;

import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Digest;
import io.nativescope.terms.Frame;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Names findings without line numbers. Where a method makes the same call on several lines, a line is named by its
 * place among them. All recorded sites count for that, even those with no finding, so fixing one leak renames no other.
 */
public final class Fingerprints {
    /** The site and its nearest callers. Further out lie test runners and frameworks, which change for other reasons. */
    private static final int DEPTH = 3;

    private static final Pattern GENERATED = Pattern.compile("\\$\\d+|(?<=\\$Proxy)\\d+|/0x\\p{XDigit}+");

    /**
     * What a baseline knows a finding by.
     *
     * @param name its fingerprint, unless that had to go further out to tell it from another
     * @param calls the same without the order of the lines that make those calls
     * @param lines how many such lines there are. If that changes, so may their order.
     */
    public record Match(String name, String calls, int lines) {}

    private final Map<String, TreeSet<Integer>> linesByCall = new HashMap<>();

    Fingerprints(Collection<Stack> stacks) {
        for (Stack stack : stacks) {
            for (int i : named(stack)) {
                linesByCall
                        .computeIfAbsent(call(stack, i), call -> new TreeSet<>())
                        .add(stack.frames().get(i).line());
            }
        }
    }

    /** The calls by which a stack is named, from the site outwards. They have no line numbers. */
    public static List<String> calls(Stack stack) {
        return IntStream.of(named(stack)).mapToObj(i -> call(stack, i)).toList();
    }

    /** The lines of the {@link #calls}. */
    public static List<Integer> lines(Stack stack) {
        return IntStream.of(named(stack))
                .mapToObj(i -> stack.frames().get(i).line())
                .toList();
    }

    /** A frame's class and method, in a form that survives edits elsewhere in its file. */
    public static String method(Frame frame) {
        return withoutNumbers(frame.type() + '.' + frame.method());
    }

    Match of(Draft draft) {
        Stack stack = draft.stack;
        StringJoiner name =
                new StringJoiner("\n").add(draft.rule.id()).add(draft.kind).add(draft.problem);
        String calls = name + "\n" + calls(stack);
        int lines = 0;
        for (int i : named(stack)) {
            TreeSet<Integer> alike = linesByCall.getOrDefault(call(stack, i), new TreeSet<>());
            name.add(call(stack, i)
                    + '#'
                    + alike.headSet(stack.frames().get(i).line()).size());
            lines += alike.size();
        }
        return new Match(hash(name.toString()), hash(calls), lines);
    }

    /** Tells apart stacks that have one name, by all their callers, and then by the order of their lines. */
    static List<String> apart(String name, List<Stack> stacks) {
        if (stacks.size() == 1) {
            return List.of(name);
        }
        String[] fingerprints = new String[stacks.size()];
        Map<String, Integer> seen = new HashMap<>();
        IntStream.range(0, stacks.size())
                .boxed()
                .sorted(Comparator.comparing(
                        i -> stacks.get(i).usersPart().stream()
                                .mapToInt(Frame::line)
                                .toArray(),
                        Arrays::compare))
                .forEachOrdered(i -> {
                    Stack stack = stacks.get(i);
                    String calls = stack.decisive()
                            .mapToObj(frame -> call(stack, frame))
                            .toList()
                            .toString();
                    fingerprints[i] = hash(name + calls + seen.merge(calls, 1, Integer::sum));
                });
        return List.of(fingerprints);
    }

    private static String hash(String text) {
        return HexFormat.of().formatHex(Digest.sha256(text), 0, 8);
    }

    private static int[] named(Stack stack) {
        return stack.decisive().limit(DEPTH).toArray();
    }

    /** A frame's method and what it calls, without a line number. */
    public static String call(Stack stack, int index) {
        String callee = index == 0 ? "" : stack.frames().get(index - 1).function();
        return method(stack.frames().get(index)) + '>' + withoutNumbers(callee);
    }

    /** Lambdas and anonymous classes are numbered by their place in the file, so moving code changes the numbers. */
    private static String withoutNumbers(String name) {
        return GENERATED.matcher(name).replaceAll("");
    }
}
