package io.nativescope.probe;

import io.nativescope.probe.Probe.Described;
import io.nativescope.probe.Probe.Statement;
import io.nativescope.probe.Probe.Verb;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;

/** Reads a probe file: one statement on each line, {@code #} for comments, and {@code \} to go on in the next line. */
public final class ProbeParser {
    private static final String KEYWORDS =
            "library, packages, relocatable, bounded, kind, advice, for, collectable, class, requires, open, share, retain, close, pass, own, done, copy, use, depends, holds, end, touch and receive";
    private static final int SHOWN = 40;

    private final String source;
    private final List<String> packages = new ArrayList<>();
    private final Map<String, Described> kinds = new LinkedHashMap<>();
    private final List<Statement> statements = new ArrayList<>();
    private final List<Probe.Bound> bounds = new ArrayList<>();
    private String title;
    private boolean relocatable;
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
        require(!statements.isEmpty() || !bounds.isEmpty(), "there is no 'open' or 'close' line");
        require(!relocatable || !packages.isEmpty(), "'relocatable' needs a 'packages' line");
        requireClosers();
        return new Probe(
                source, title, packages, relocatable, semantics, List.copyOf(kinds.values()), statements, bounds);
    }

    private void requireClosers() throws ProbeException {
        Set<String> ended = new HashSet<>();
        for (Statement statement : statements) {
            ended.addAll(statement.verb().ends() ? statement.kinds() : List.of());
        }
        for (Statement statement : statements) {
            line = statement.line();
            for (String kind : statement.verb().yields() ? statement.kinds() : List.<String>of()) {
                require(ended.contains(kind), "no 'close' line names " + kind + ", so each would look like a leak");
            }
        }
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
            case "packages" -> names(words, "package names").forEach(name -> packages.add(name.replace(".*", "")));
            case "relocatable" -> relocatable = true;
            case "bounded" -> bound(words);
            case "requires", "copy", "receive" -> methods(keyword, List.of(), tightened(words));
            case "semantics" -> semantics(some(words, "a name").get(0));
            case "class" -> classes = names(words, "class names");
            case "kind" -> kind(some(words, "a name such as mylib.cursor"));
            case "advice", "for", "collectable" -> describe(keyword, words);
            case "open",
                    "share",
                    "retain",
                    "close",
                    "pass",
                    "own",
                    "done",
                    "use",
                    "depends",
                    "holds",
                    "end",
                    "touch" -> {
                List<String> tight = tightened(some(words, "a kind"));
                methods(keyword, knownKinds(tight.get(0)), tight.subList(1, tight.size()));
            }
            case "watch", "before", "ignore" -> methods(keyword, List.of(), tightened(words));
            default ->
                throw mistake("unknown statement '" + keyword.substring(0, Math.min(SHOWN, keyword.length()))
                        + "'; the statements are " + KEYWORDS);
        }
    }

    /** Joins what spaces have split, as in "free(long, int)" and "handle = arg1". */
    private static List<String> tightened(List<String> words) {
        String text = String.join(" ", words);
        for (String mark : List.of("=", ",", "(")) {
            text = text.replace(' ' + mark, mark).replace(mark + ' ', mark);
        }
        return List.of(text.replace(" )", ")").split(" "));
    }

    private List<String> names(List<String> words, String expected) throws ProbeException {
        List<String> names = new ArrayList<>();
        for (StringTokenizer each = new StringTokenizer(String.join(" ", words), " ,"); each.hasMoreTokens(); ) {
            names.add(each.nextToken().replace('/', '.'));
        }
        return some(names, expected);
    }

    private void bound(List<String> words) throws ProbeException {
        int by = 0;
        while (by < words.size() && !words.get(by).equalsIgnoreCase("by")) {
            by++;
        }
        require(by + 1 < words.size(), "expected functions, then 'by', and then what sets the limit");
        bounds.add(new Probe.Bound(
                names(words.subList(0, by), "functions"), String.join(" ", words.subList(by + 1, words.size()))));
    }

    private void semantics(String name) throws ProbeException {
        semantics = name.toLowerCase(Locale.ROOT);
        require(Probes.hasSemantics(semantics), "there are no built-in semantics '" + name + "'");
    }

    private void kind(List<String> words) throws ProbeException {
        String name = words.get(0).toLowerCase(Locale.ROOT);
        require(name.indexOf('.') > 0 && !name.contains(","), "a kind reads library.thing, not '" + name + "'");
        require(!kinds.containsKey(name), "kind '" + name + "' is declared twice");
        String noun = words.size() > 1 ? String.join(" ", words.subList(1, words.size())) : name + " handle";
        lastKind = new Described(name, noun, "", List.of(), false);
        kinds.put(name, lastKind);
    }

    private void describe(String keyword, List<String> words) throws ProbeException {
        require(lastKind != null, "'" + keyword + "' must follow a 'kind' line");
        lastKind = new Described(
                lastKind.name(),
                lastKind.noun(),
                keyword.equals("advice") ? String.join(" ", some(words, "text")) : lastKind.advice(),
                keyword.equals("for") ? names(words, "class names") : lastKind.types(),
                keyword.equals("collectable") || lastKind.collectable());
        kinds.put(lastKind.name(), lastKind);
    }

    private List<String> knownKinds(String list) throws ProbeException {
        List<String> names = list.equals("*")
                ? List.copyOf(kinds.keySet())
                : List.of(list.toLowerCase(Locale.ROOT).split(","));
        for (String name : some(names, "a kind")) {
            require(kinds.containsKey(name), "'" + name + "' is not declared by an earlier 'kind' line");
        }
        return names;
    }

    private void methods(String keyword, List<String> named, List<String> words) throws ProbeException {
        require(!classes.isEmpty(), "a 'class' line must come before its methods");
        require(
                !List.of("watch", "before").contains(keyword) || !semantics.isEmpty(),
                "'" + keyword + "' needs built-in semantics");
        try {
            statements.add(
                    StatementParser.parse(line, classes, Verb.valueOf(keyword.toUpperCase(Locale.ROOT)), named, words));
        } catch (IllegalArgumentException e) {
            throw mistake(e.getMessage());
        }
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
        return new ProbeException(source + ':' + line, problem);
    }
}
