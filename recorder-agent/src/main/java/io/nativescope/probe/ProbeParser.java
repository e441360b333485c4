package io.nativescope.probe;

import io.nativescope.probe.Probe.Described;
import io.nativescope.probe.Probe.Rule;
import io.nativescope.probe.Probe.Verb;
import io.nativescope.weave.Operand;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;

/** Reads a probe file: one statement on each line, {@code #} for comments, and {@code \} to go on in the next line. */
public final class ProbeParser {
    private static final String KEYWORDS =
            "library, packages, kind, advice, class, open, share, retain, close and ignore";

    private final String source;
    private final List<String> packages = new ArrayList<>();
    private final Map<String, Described> kinds = new LinkedHashMap<>();
    private final List<Rule> rules = new ArrayList<>();
    private String title;
    private String semantics = "";
    private Described lastKind;
    private List<String> classes = List.of();
    private int line;

    private ProbeParser(String source) {
        this.source = source;
    }

    public static Probe parse(String source, String text) throws ProbeException {
        return new ProbeParser(source).read(text.replace("\uFEFF", ""));
    }

    private Probe read(String text) throws ProbeException {
        List<String> words = new ArrayList<>();
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            number++;
            line = words.isEmpty() ? number : line;
            boolean goesOn = addWords(lines.next(), words);
            if (!words.isEmpty() && !(goesOn && lines.hasNext())) {
                statement(words.get(0).toLowerCase(Locale.ROOT), List.copyOf(words.subList(1, words.size())));
                words.clear();
            }
        }
        line = Math.max(1, number);
        require(title != null, "there is no 'library' line");
        require(!rules.isEmpty(), "there is no 'open' or 'close' line");
        return new Probe(source, title, packages, semantics, List.copyOf(kinds.values()), rules);
    }

    /** Returns whether the statement goes on in the next line. */
    private static boolean addWords(String line, List<String> words) {
        StringTokenizer tokens = new StringTokenizer(line, " \t\u00A0");
        while (tokens.hasMoreTokens()) {
            String word = tokens.nextToken();
            if (word.startsWith("#") || word.equals("\\")) {
                return word.equals("\\");
            }
            words.add(word);
        }
        return false;
    }

    private void statement(String keyword, List<String> words) throws ProbeException {
        switch (keyword) {
            case "library" -> title = String.join(" ", some(words, "the library's name"));
            case "packages" -> packages.addAll(some(words, "package names"));
            case "semantics" -> semantics = some(words, "a name").get(0);
            case "class" -> classes = some(words, "class names");
            case "kind" -> kind(some(words, "a name such as mylib.cursor"));
            case "advice" -> {
                require(lastKind != null, "'advice' must follow a 'kind' line");
                describe(new Described(lastKind.name(), lastKind.noun(), String.join(" ", some(words, "text"))));
            }
            case "open", "share", "retain", "close" -> {
                List<String> named = knownKinds(some(words, "a kind").get(0));
                rule(Verb.valueOf(keyword.toUpperCase(Locale.ROOT)), named, words.subList(1, words.size()));
            }
            case "watch", "ignore" -> rule(Verb.valueOf(keyword.toUpperCase(Locale.ROOT)), List.of(), words);
            default -> throw mistake("unknown statement '" + keyword + "'; the statements are " + KEYWORDS);
        }
    }

    private void kind(List<String> words) throws ProbeException {
        String name = words.get(0).toLowerCase(Locale.ROOT);
        require(name.indexOf('.') > 0 && !name.contains(","), "a kind reads library.thing, not '" + name + "'");
        require(!kinds.containsKey(name), "kind '" + name + "' is declared twice");
        String noun = words.size() > 1 ? String.join(" ", words.subList(1, words.size())) : name + " handle";
        describe(new Described(name, noun, ""));
    }

    private void describe(Described kind) {
        lastKind = kind;
        kinds.put(kind.name(), kind);
    }

    private List<String> knownKinds(String list) throws ProbeException {
        if (list.equals("*")) {
            return List.copyOf(kinds.keySet());
        }
        List<String> names = List.of(list.toLowerCase(Locale.ROOT).split(","));
        for (String name : names) {
            require(kinds.containsKey(name), "'" + name + "' is not declared by an earlier 'kind' line");
        }
        return names;
    }

    private void rule(Verb verb, List<String> named, List<String> words) throws ProbeException {
        require(!classes.isEmpty(), "a 'class' line must come before its methods");
        require(!named.isEmpty() || verb == Verb.WATCH || verb == Verb.IGNORE, "expected a kind");
        Set<String> methods = new LinkedHashSet<>();
        Operand handle = verb.yields() ? Operand.RESULT : new Operand.Argument(0);
        Operand name = Operand.NOTHING;
        String unless = "";
        for (String word : words) {
            String[] pair = word.split("=", 2);
            switch (pair.length == 1 ? "" : pair[0].toLowerCase(Locale.ROOT) + '=') {
                case "" -> methods.add(word);
                case "handle=" -> handle = operand(pair[1]);
                case "name=" -> name = operand(pair[1]);
                case "unless=" -> unless = pair[1];
                default -> throw mistake("unknown setting '" + word + "'; the settings are handle=, name= and unless=");
            }
        }
        require(!methods.isEmpty(), "expected method names");
        rules.add(new Rule(line, classes, verb, named, methods, handle, name, unless));
    }

    private Operand operand(String text) throws ProbeException {
        String word = text.toLowerCase(Locale.ROOT);
        if (word.length() == 4 && word.startsWith("arg") && Character.isDigit(word.charAt(3))) {
            return new Operand.Argument(Character.digit(word.charAt(3), 10));
        }
        return switch (word) {
            case "return" -> Operand.RESULT;
            case "this" -> Operand.THIS;
            case "none" -> Operand.NOTHING;
            default -> throw mistake("expected return, this, or arg0 to arg9, not '" + text + "'");
        };
    }

    private List<String> some(List<String> words, String expected) throws ProbeException {
        require(!words.isEmpty(), "expected " + expected);
        return words;
    }

    private void require(boolean condition, String problem) throws ProbeException {
        if (!condition) {
            throw mistake(problem);
        }
    }

    private ProbeException mistake(String problem) {
        return new ProbeException(source, line, problem);
    }
}
