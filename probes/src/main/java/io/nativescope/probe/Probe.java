package io.nativescope.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.objectweb.asm.Type;

/**
 * One probe file: which methods of a library open and close which kinds of handle.
 *
 * @param source the file's name, for messages
 * @param packages the library's own packages, on which no blame falls
 * @param relocatable whether a shaded copy counts too, whose packages have a prefix
 * @param semantics names the built-in code that adds to the probe, or is empty
 */
public record Probe(
        String source,
        String title,
        List<String> packages,
        boolean relocatable,
        String semantics,
        List<Described> kinds,
        List<Statement> statements,
        List<Bound> bounds) {

    /** The probe for a shaded copy. The prefix ends in a dot. */
    public Probe relocatedTo(String prefix) {
        List<Described> movedKinds = new ArrayList<>();
        for (Described kind : kinds) {
            movedKinds.add(
                    new Described(kind.name, kind.noun, kind.advice, moved(kind.types, prefix), kind.collectable));
        }
        List<Statement> movedStatements = new ArrayList<>();
        for (Statement statement : statements) {
            movedStatements.add(statement.in(moved(statement.classes, prefix)));
        }
        List<Bound> movedBounds = new ArrayList<>();
        for (Bound bound : bounds) {
            movedBounds.add(new Bound(moved(bound.functions, prefix), bound.limit));
        }
        return new Probe(
                source, title, moved(packages, prefix), false, semantics, movedKinds, movedStatements, movedBounds);
    }

    private List<String> moved(List<String> names, String prefix) {
        List<String> moved = new ArrayList<>();
        for (String name : names) {
            moved.add(packages.stream().anyMatch(own -> (name + '.').startsWith(own + '.')) ? prefix + name : name);
        }
        return moved;
    }

    /**
     * A kind of handle, and the words for it.
     *
     * @param types picks this kind, where a statement opens several, for an owner of one of these classes
     */
    public record Described(String name, String noun, String advice, List<String> types, boolean collectable) {}

    /**
     * Memory that the library limits, such as a cache.
     *
     * @param functions how the names of the native functions or Java methods that allocate it begin
     * @param limit what sets the limit, in words
     */
    public record Bound(List<String> functions, String limit) {}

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
        /** Yields a second object for a handle that is an object. A call on either counts. */
        COPY,
        /** Needs a handle to be open. */
        USE,
        /** Makes a handle die with another. */
        DEPENDS,
        /** The same, and the other must not be closed first. */
        HOLDS,
        /** Makes a handle unusable, ahead of its close or without one. */
        END,
        /** Reads, writes, retains or releases a handle, so that its caller may be the last to have used it. */
        TOUCH,
        /** Calls an object, and so gives it whatever handles are in that call's arguments. */
        RECEIVE,
        /** Means something to the probe's built-in semantics. */
        WATCH,
        /** The same, and is seen as the call begins. */
        BEFORE,
        /** Must exist. A release that lacks it is not watched. */
        REQUIRES,
        /** Is known not to yield or end a handle. */
        IGNORE;

        public boolean yields() {
            return this == OPEN || this == SHARE;
        }

        public boolean ends() {
            return this == CLOSE || this == PASS;
        }

        /** Whether it serves only to tell who used a handle last, and changes no count. */
        public boolean follows() {
            return this == TOUCH || this == RECEIVE;
        }

        /** Whether it serves only the checks for uses after close, and changes no count. */
        public boolean isCheck() {
            return this == USE || this == DEPENDS || this == HOLDS || this == END;
        }
    }

    /**
     * One statement about some methods.
     *
     * @param classes binary names; a package's name and {@code .*}; or a name and {@code +}, for it and its subtypes in its package
     * and those below
     * @param methods names, which stand for all overloads, or names with simple parameter types; {@code new} is a constructor,
     * {@code native} any native method, and {@code *} in a name is any text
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
            String unless,
            Checks checks,
            Scope scope) {

        /** Whether it switches on the checks for uses after close. */
        public boolean isForChecks() {
            return verb.isCheck() || !checks.parent().isNone();
        }

        /** Whether something is wrong if it matches no method. */
        public boolean mustMatch() {
            return verb != Verb.IGNORE && scope.releases() == Scope.Releases.ALL;
        }

        public boolean covers(String type) {
            return classes.contains(type)
                    || classes.contains(type + '+')
                    || classes.contains(type.substring(0, type.lastIndexOf('.') + 1) + '*');
        }

        /** Returns the statement with this class among its own, if that is one of the subtypes that it means. */
        public Statement withSubtype(Outline outline, Hierarchy hierarchy) {
            for (String name : classes) {
                if (name.endsWith("+")
                        && namesAny(outline)
                        && hierarchy.isBelow(outline, name.substring(0, name.length() - 1))) {
                    List<String> more = new ArrayList<>(classes);
                    more.add(outline.type());
                    return in(more);
                }
            }
            return this;
        }

        private boolean namesAny(Outline outline) {
            return outline.methods().stream()
                    .anyMatch(method -> methods.stream().anyMatch(name -> isCalled(name, method)));
        }

        Statement in(List<String> others) {
            return new Statement(
                    line, others, verb, kinds, methods, handle, name, owner, size, fails, unless, checks, scope);
        }

        public boolean names(Target method) {
            for (String each : methods) {
                if (isCalled(each, method)) {
                    return covers(method.type()) && !checks.excepts(method);
                }
            }
            return false;
        }

        static boolean isCalled(String pattern, Target method) {
            int open = pattern.indexOf('(');
            String plain = plainName(method);
            if (open < 0) {
                // A wildcard stands for no constructor or initialiser.
                return pattern.equals(plain)
                        || pattern.equals("native") && method.isNative()
                        || method.name().charAt(0) != '<' && fits(pattern, plain);
            }
            return isCalled(pattern.substring(0, open), method)
                    && overload(method).endsWith(pattern.substring(open));
        }

        private static boolean fits(String pattern, String name) {
            int first = pattern.indexOf('*');
            if (first < 0 || !name.regionMatches(0, pattern, 0, first)) {
                return false;
            }
            int at = first;
            int from = first + 1;
            for (int star = pattern.indexOf('*', from); star >= 0; from = star + 1, star = pattern.indexOf('*', from)) {
                at = name.indexOf(pattern.substring(from, star), at);
                if (at < 0) {
                    return false;
                }
                at += star - from;
            }
            return name.length() - at >= pattern.length() - from && name.endsWith(pattern.substring(from));
        }

        /** Whether the method is named, and has the values that the statement takes from it. */
        public boolean applies(Target method) {
            if (verb == Verb.IGNORE || !names(method)) {
                return false;
            }
            if (handle.each(method).isEmpty()) {
                return false;
            }
            for (Value value : List.of(name, owner, size, checks.parent())) {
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
        public static String overload(Target method) {
            StringJoiner overload = new StringJoiner(",", plainName(method) + '(', ")");
            for (Type parameter : method.parameters()) {
                String type = parameter.getClassName();
                overload.add(type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1));
            }
            return overload.toString();
        }
    }
}
