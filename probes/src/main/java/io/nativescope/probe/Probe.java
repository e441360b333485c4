package io.nativescope.probe;

import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.objectweb.asm.Type;

/**
 * One probe file: which methods of a library open and close which kinds of handle.
 *
 * @param source the file's name, for messages
 * @param packages the library's own packages, on which no blame falls
 * @param semantics names the built-in code that adds to the probe, or is empty
 */
public record Probe(
        String source,
        String title,
        List<String> packages,
        String semantics,
        List<Described> kinds,
        List<Statement> statements) {

    /**
     * A kind of handle, and the words for it.
     *
     * @param types picks this kind, where a statement opens several, for an owner of one of these classes
     */
    public record Described(String name, String noun, String advice, List<String> types, boolean collectable) {}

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
        /** Passes a reference to something else, which answers for it from then on. */
        PASS,
        /** Makes an object the owner of a live handle. */
        OWN,
        /** The program has done its part. If the handle stays live, that is the library's fault. */
        DONE,
        /** Means something to the probe's built-in semantics. */
        WATCH,
        /** The same, and is seen as the call begins. */
        BEFORE,
        /** Is known not to yield or end a handle. */
        IGNORE;

        public boolean yields() {
            return this == OPEN || this == SHARE;
        }

        public boolean ends() {
            return this == CLOSE || this == PASS;
        }
    }

    /**
     * One statement about some methods.
     *
     * @param classes binary names, or a package's name and {@code .*}
     * @param methods names, which stand for all overloads, or names with simple parameter types; {@code new} is a constructor
     * @param fails null if the statement does not say
     * @param unless names a method of the handle that returns true, or with {@code ==0} after it zero, if it needs no
     *     closing; or is empty
     */
    public record Statement(
            int line,
            List<String> classes,
            Verb verb,
            List<String> kinds,
            Set<String> methods,
            Value handle,
            Value name,
            Value owner,
            Value size,
            Failure fails,
            String unless) {

        boolean covers(String type) {
            return classes.contains(type) || classes.contains(type.substring(0, type.lastIndexOf('.') + 1) + '*');
        }

        public boolean names(Target method) {
            return covers(method.type()) && (methods.contains(plainName(method)) || methods.contains(overload(method)));
        }

        /** Whether the method is named, and has the values that the statement takes from it. */
        public boolean applies(Target method) {
            if (verb == Verb.IGNORE || !names(method)) {
                return false;
            }
            for (Value value : List.of(handle, name, owner, size)) {
                if (value.in(method).type(method) == null) {
                    return false;
                }
            }
            return fails == null
                    || !fails.needsResult()
                    || method.result().getSort() != Type.VOID && method.result().getSort() < Type.ARRAY;
        }

        static String plainName(Target method) {
            return method.name().equals("<init>") ? "new" : method.name();
        }

        /** As in {@code free(long,String)}. */
        static String overload(Target method) {
            StringJoiner overload = new StringJoiner(",", plainName(method) + '(', ")");
            for (Type parameter : method.parameters()) {
                String type = parameter.getClassName();
                overload.add(type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1));
            }
            return overload.toString();
        }
    }
}
