package io.nativescope.analysis;

import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Digest;
import io.nativescope.terms.Frame;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Names findings without line numbers. Where a method makes the same call on several lines, a line is named by its
 * place among them. All recorded sites count for that, the blameless too, so mending one leak renames no other.
 */
final class Fingerprints {
    /** The site and its nearest callers. Further out lie test runners and frameworks, which change for other reasons. */
    private static final int DEPTH = 3;

    private static final Pattern GENERATED = Pattern.compile("\\$\\d+|(?<=\\$Proxy)\\d+|/0x\\p{XDigit}+");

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

    String of(Draft draft, Stack stack) {
        StringJoiner name =
                new StringJoiner("\n").add(draft.rule.id()).add(draft.kind).add(draft.problem);
        for (int i : named(stack)) {
            String call = call(stack, i);
            int line = stack.frames().get(i).line();
            name.add(call
                    + '#'
                    + linesByCall
                            .getOrDefault(call, new TreeSet<>())
                            .headSet(line)
                            .size());
        }
        return HexFormat.of().formatHex(Digest.sha256(name.toString()), 0, 8);
    }

    private static int[] named(Stack stack) {
        return stack.decisive().limit(DEPTH).toArray();
    }

    /** Lambdas and anonymous classes are numbered by their place in the file, which is a line number in disguise. */
    private static String call(Stack stack, int index) {
        Frame frame = stack.frames().get(index);
        String callee = index == 0 ? "" : stack.frames().get(index - 1).function();
        return GENERATED
                .matcher(frame.type() + '.' + frame.method() + '>' + callee)
                .replaceAll("");
    }
}
