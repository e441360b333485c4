package io.nativescope.probe;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the methods and settings that follow a verb and its kinds. A mistake is an {@link IllegalArgumentException}. */
final class StatementParser {
    private final Set<String> methods = new LinkedHashSet<>();
    private Value handle;
    private Value name = Value.NONE;
    private Value owner;
    private Value size = Value.NONE;
    private Failure fails;
    private String unless = "";
    private Value parent = Value.NONE;
    private List<String> at = List.of();
    private List<String> except = List.of();
    private Boolean repeatable;
    private List<String> condition = List.of();
    private boolean isNegated;
    private List<String> through = List.of();
    private int references;
    private boolean isForApplication;
    private Scope.Releases releases = Scope.Releases.ALL;

    private StatementParser(Probe.Verb verb) {
        handle = verb.yields() || verb == Probe.Verb.COPY
                ? Value.RETURN
                : verb == Probe.Verb.REQUIRES || verb == Probe.Verb.RECEIVE ? Value.NONE : Value.FIRST_ARGUMENT;
        owner = verb == Probe.Verb.OWN || verb == Probe.Verb.COPY ? Value.THIS : Value.NONE;
    }

    static Probe.Statement parse(
            int line, List<String> classes, Probe.Verb verb, List<String> kinds, List<String> words) {
        StatementParser statement = new StatementParser(verb);
        for (String word : words) {
            String[] pair = word.split("=", 2);
            if (pair.length == 1) {
                statement.method(word);
            } else {
                statement.set(pair[0].toLowerCase(Locale.ROOT), pair[1]);
            }
        }
        if (statement.methods.isEmpty()) {
            throw new IllegalArgumentException("expected method names");
        }
        statement.requireFit(verb);
        statement.requirePlaceAndScope(verb);
        statement.requireFitForFollowing(verb);
        return new Probe.Statement(
                line,
                classes,
                verb,
                kinds,
                statement.methods,
                statement.handle,
                statement.name,
                statement.owner,
                statement.size,
                statement.fails,
                statement.unless,
                new Checks(statement.parent, statement.at, statement.except, statement.repeatable),
                new Scope(
                        statement.condition,
                        statement.isNegated,
                        statement.through,
                        statement.references,
                        statement.isForApplication,
                        statement.releases));
    }

    private void requireFit(Probe.Verb verb) {
        require(verb == Probe.Verb.USE || !handle.isSeveral(), "only 'use' takes handle=objects or handle=numbers");
        require(
                Stream.of(name, owner, size, parent).noneMatch(Value::isSeveral),
                "only handle= can be objects or numbers");
        boolean needsParent = verb == Probe.Verb.DEPENDS || verb == Probe.Verb.HOLDS;
        require(
                parent.isNone() || verb.yields() || needsParent,
                "only 'open', 'share', 'depends' and 'holds' take parent=");
        require(!parent.isNone() || !needsParent, "'" + verb.name().toLowerCase(Locale.ROOT) + "' needs parent=");
        require(repeatable == null || verb == Probe.Verb.CLOSE, "only 'close' takes repeat=");
        require(
                needsParent || !verb.isCheck() || !(handle.operand() instanceof Operand.Result),
                "'use' and 'end' are seen before the call, so they cannot take its result");
    }

    private void requirePlaceAndScope(Probe.Verb verb) {
        require(
                at.isEmpty()
                        || Set.of(Probe.Verb.CLOSE, Probe.Verb.USE, Probe.Verb.END, Probe.Verb.RECEIVE)
                                .contains(verb),
                "only 'close', 'use', 'end' and 'receive' take at=");
        require(
                at.isEmpty() || fails == null && !(handle.operand() instanceof Operand.Result),
                "at= is seen before the method returns, so it goes with neither fails= nor its result");
        require(
                condition.isEmpty() || verb == Probe.Verb.PASS || verb == Probe.Verb.HOLDS,
                "only 'pass' and 'holds' take if=");
        require(
                through.isEmpty() || verb == Probe.Verb.PASS || verb.follows(),
                "only 'pass', 'touch' and 'receive' take through=");
    }

    private void requireFitForFollowing(Probe.Verb verb) {
        boolean receives = verb == Probe.Verb.RECEIVE;
        require(references == 0 || verb == Probe.Verb.TOUCH, "only 'touch' takes references=");
        require(!isForApplication || receives, "only 'receive' takes by=");
        require(!receives || !at.isEmpty(), "'receive' needs at=");
        require(
                !receives || handle.isNone(),
                "'receive' looks at the arguments of the calls in at=, and takes no handle=");
        require(
                !verb.follows() || fails == null && !(handle.operand() instanceof Operand.Result),
                "'touch' and 'receive' are seen before the call, so they go with neither fails= nor its result");
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }

    private void method(String word) {
        if (word.indexOf('(') == 0 || word.contains("(") != word.endsWith(")")) {
            throw new IllegalArgumentException("expected a method such as free or free(long,int), not '" + word + "'");
        }
        methods.add(word);
    }

    private void set(String setting, String text) {
        switch (setting) {
            case "handle" -> handle = value(text);
            case "name" -> name = text.equalsIgnoreCase("class") ? Value.CLASS : value(text);
            case "owner" -> owner = value(text);
            case "size" -> size = value(text);
            case "fails" ->
                fails = Failure.parse(text)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "expected numbers, negative, nonzero, true, false or throw, not '" + text + "'"));
            case "unless" -> unless = condition(text);
            case "parent" -> parent = value(text);
            case "at" -> at = methods(text);
            case "except" -> except = methods(text);
            case "repeat" -> {
                repeatable = text.equalsIgnoreCase("safe");
                require(repeatable || text.equalsIgnoreCase("unsafe"), "expected safe or unsafe, not '" + text + "'");
            }
            default -> setScope(setting, text);
        }
    }

    private void setScope(String setting, String text) {
        switch (setting) {
            case "if" -> {
                isNegated = text.startsWith("!");
                condition =
                        fields(text.substring(isNegated ? 1 : 0), "\\.", "a field of the handle, as in !txn.readOnly");
            }
            case "through" -> through = fields(text, ",", "fields between commas");
            case "references" -> {
                require(text.matches("[+-]?1"), "expected +1 or -1, not '" + text + "'");
                references = Integer.parseInt(text);
            }
            case "by" -> {
                require(text.equalsIgnoreCase("application"), "expected application, not '" + text + "'");
                isForApplication = true;
            }
            case "releases" -> {
                require(text.matches("(?i)old|new"), "expected old or new, not '" + text + "'");
                releases = Scope.Releases.valueOf(text.toUpperCase(Locale.ROOT));
            }
            default ->
                throw new IllegalArgumentException(
                        "unknown setting '" + setting
                                + "='; the settings are handle=, name=, size=, owner=, fails=, unless=, parent=, at=, except=, repeat=, if=, through=, references=, by= and releases=");
        }
    }

    private static List<String> fields(String text, String separator, String expected) {
        List<String> fields = List.of(text.split(separator, -1));
        require(
                fields.stream().allMatch(field -> field.matches("\\p{javaJavaIdentifierPart}+")),
                "expected " + expected + ", not '" + text + "'");
        return fields;
    }

    private static List<String> methods(String text) {
        require(!text.isEmpty() && !text.contains("("), "expected method names between commas, not '" + text + "'");
        return List.of(text.split(","));
    }

    private static String condition(String text) {
        if (text.contains("=") && !text.matches("[^=]+==0")) {
            throw new IllegalArgumentException("expected a method such as isNull or size==0, not '" + text + "'");
        }
        return text;
    }

    private static Value value(String text) {
        return Value.parse(text)
                .orElseThrow(() -> new IllegalArgumentException(
                        "expected return, this, or arg0 to arg9, perhaps with fields as in this.address, not '" + text
                                + "'"));
    }
}
