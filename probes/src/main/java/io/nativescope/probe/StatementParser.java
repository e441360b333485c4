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

    private StatementParser(Probe.Verb verb) {
        handle = verb.yields() ? Value.RETURN : verb == Probe.Verb.REQUIRES ? Value.NONE : Value.FIRST_ARGUMENT;
        owner = verb == Probe.Verb.OWN ? Value.THIS : Value.NONE;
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
                new Checks(statement.parent, statement.at, statement.except, statement.repeatable));
    }

    private void requireFit(Probe.Verb verb) {
        require(verb == Probe.Verb.USE || !handle.isSeveral(), "only 'use' takes handle=objects or handle=numbers");
        require(
                Stream.of(name, owner, size, parent).noneMatch(Value::isSeveral),
                "only handle= can be objects or numbers");
        require(at.isEmpty() || verb == Probe.Verb.USE || verb == Probe.Verb.END, "only 'use' and 'end' take at=");
        require(
                parent.isNone() || verb.yields() || verb == Probe.Verb.DEPENDS,
                "only 'open', 'share' and 'depends' take parent=");
        require(!parent.isNone() || verb != Probe.Verb.DEPENDS, "'depends' needs parent=");
        require(repeatable == null || verb == Probe.Verb.CLOSE, "only 'close' takes repeat=");
        require(
                verb == Probe.Verb.DEPENDS || !verb.isCheck() || !(handle.operand() instanceof Operand.Result),
                "'use' and 'end' are seen before the call, so they cannot take its result");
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
            default ->
                throw new IllegalArgumentException(
                        "unknown setting '" + setting
                                + "='; the settings are handle=, name=, size=, owner=, fails=, unless=, parent=, at=, except= and repeat=");
        }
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
