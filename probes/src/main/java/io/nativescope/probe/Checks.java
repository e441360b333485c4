package io.nativescope.probe;

import java.util.List;

/**
 * A statement's settings that concern uses after close. A close's count heeds {@code at} too.
 *
 * @param parent the handle that this one dies with
 * @param at if there are any, the statement is about these calls inside its methods. Each is a method as in a statement, perhaps
 *     after a class's simple name and a dot.
 * @param except methods that the statement is not about, though it names them
 * @param repeatable whether a close is safe to repeat, or null if only one that is written in Java is
 */
public record Checks(Value parent, List<String> at, List<String> except, Boolean repeatable) {
    boolean excepts(Target method) {
        return except.stream().anyMatch(name -> Probe.Statement.isCalled(name, method));
    }

    /** The calls in a method that {@link #at} names. The outline must be {@link Outline#withCalls}. */
    public List<Target> callsIn(Target method, Outline outline) {
        return outline.calls().getOrDefault(method, List.of()).stream()
                .filter(callee -> at.stream().anyMatch(pattern -> isCall(pattern, callee)))
                .toList();
    }

    private static boolean isCall(String pattern, Target callee) {
        int dot = pattern.indexOf('.');
        return (dot < 0 || ('.' + callee.type()).endsWith('.' + pattern.substring(0, dot)))
                && Probe.Statement.isCalled(pattern.substring(dot + 1), callee);
    }

    /** Whether calling this close a second time frees its handle again. */
    public boolean isUnsafeToRepeat(Target close) {
        return repeatable == null ? close.isNative() : !repeatable;
    }
}
