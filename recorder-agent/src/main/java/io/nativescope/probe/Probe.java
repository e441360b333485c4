package io.nativescope.probe;

import io.nativescope.weave.Operand;
import io.nativescope.weave.Target;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.objectweb.asm.Type;

/**
 * One probe file: which methods of a library open and close which kinds of handle.
 *
 * @param source the file's name, for messages
 * @param packages the library's own packages, on which no blame falls
 * @param semantics names built-in code for what a table cannot say, or is empty
 */
public record Probe(
        String source, String title, List<String> packages, String semantics, List<Described> kinds, List<Rule> rules) {

    /** A kind of handle, and the words for it. */
    public record Described(String name, String noun, String advice) {}

    /** What a call means. */
    public enum Verb {
        /** Yields a new handle. */
        OPEN,
        /** Yields a new handle, or one more reference to a live one. */
        SHARE,
        /** Adds a reference to a live handle. */
        RETAIN,
        /** Drops a reference. */
        CLOSE,
        /** Means something to the probe's built-in semantics. */
        WATCH,
        /** Is known not to yield or end a handle. */
        IGNORE;

        boolean yields() {
            return this == OPEN || this == SHARE;
        }
    }

    /**
     * One statement about some methods.
     *
     * @param methods names, which stand for all overloads, or names with simple parameter types; {@code new} is a constructor
     * @param unless names a method of the handle that returns true if it needs no closing, or is empty
     */
    public record Rule(
            int line,
            List<String> classes,
            Verb verb,
            List<String> kinds,
            Set<String> methods,
            Operand handle,
            Operand name,
            String unless) {

        public boolean names(Target method) {
            if (!classes.contains(method.type())) {
                return false;
            }
            String plain = method.name().equals("<init>") ? "new" : method.name();
            StringJoiner overload = new StringJoiner(",", plain + '(', ")");
            for (Type parameter : method.parameters()) {
                String type = parameter.getClassName();
                overload.add(type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1));
            }
            return methods.contains(plain) || methods.contains(overload.toString());
        }

        /** A constructor's result is the object that it builds. */
        public Operand handleIn(Target method) {
            return handle instanceof Operand.Result && method.name().equals("<init>") ? Operand.THIS : handle;
        }

        /** Whether the method is named, and has the values that the rule takes from it. */
        public boolean applies(Target method) {
            return verb != Verb.IGNORE && names(method) && has(method, handleIn(method)) && has(method, name);
        }

        private static boolean has(Target method, Operand operand) {
            if (operand instanceof Operand.Argument argument) {
                return argument.index() < method.parameters().length;
            }
            if (operand instanceof Operand.Result) {
                return method.result().getSort() != Type.VOID;
            }
            return !(operand instanceof Operand.This && method.isStatic());
        }
    }
}
