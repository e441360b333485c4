package io.nativescope.probe;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads the methods and settings that follow a verb and its kinds. A mistake is an {@link IllegalArgumentException}. */
final class StatementParser {
    private final Set<String> methods = new LinkedHashSet<>();
    private Value handle;
    private Value name = Value.NONE;
    private Value owner;
    private Value size = Value.NONE;
    private Failure fails;
    private String unless = "";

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
                statement.unless);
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
            default ->
                throw new IllegalArgumentException("unknown setting '" + setting
                        + "='; the settings are handle=, name=, size=, owner=, fails= and unless=");
        }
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
