package io.nativescope.probe;

import io.nativescope.probe.Probe.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/** Holds a probe against class files, without running them. */
public final class ProbeCheck {
    /** What one line of the probe matched, and why it will not work as written. */
    public record Result(Statement statement, List<String> matches, List<String> problems) {}

    private static final int SUGGESTED = 12;

    private final Probe probe;
    private final Map<String, Outline> classes = new TreeMap<>();

    /** For each kind, whether it is opened as a number, as an object, or both. */
    private final Map<String, Set<Boolean>> openedAsNumber = new HashMap<>();

    public ProbeCheck(Probe probe) {
        this.probe = probe;
    }

    /** Adds a class file. It throws an unchecked exception if the bytes are none. */
    public void add(byte[] classFile) {
        Outline outline = Outline.withCalls(new ClassReader(classFile));
        classes.merge(outline.type(), outline, (one, other) -> {
            // A multi-release jar has several classes of one name.
            other.methods().stream()
                    .filter(method -> !one.methods().contains(method))
                    .toList()
                    .forEach(one.methods()::add);
            one.fields().putAll(other.fields());
            return one;
        });
    }

    /** Adds those of the probe's classes, and their superclasses, that this JDK has and that have not been added. */
    public void addFromJdk() throws IOException {
        for (Statement statement : probe.statements()) {
            for (String name : statement.classes()) {
                for (String type = name.replace("+", ""); !type.isEmpty() && !classes.containsKey(type); ) {
                    try (InputStream in = ClassLoader.getPlatformClassLoader()
                            .getResourceAsStream(type.replace('.', '/') + ".class")) {
                        if (in != null) {
                            add(in.readAllBytes());
                        }
                        type = in == null ? "" : classes.get(type).parent();
                    }
                }
            }
        }
    }

    public List<Result> results() {
        List<Statement> statements = probe.statements().stream()
                .filter(statement -> statement.verb() != Probe.Verb.IGNORE)
                .map(this::withSubtypes)
                .toList();
        for (Statement statement : statements) {
            methodsOf(statement)
                    .filter(method -> statement.verb().yields() && statement.applies(method))
                    .forEach(method -> handleType(statement, method, new ArrayList<>())
                            .ifPresent(type -> statement
                                    .kinds()
                                    .forEach(kind -> openedAsNumber
                                            .computeIfAbsent(kind, key -> new HashSet<>())
                                            .add(isNumber(type)))));
        }
        return statements.stream().map(this::check).toList();
    }

    private Statement withSubtypes(Statement statement) {
        Statement wider = statement;
        for (Outline outline : classes.values()) {
            wider = wider.withSubtype(outline, classes::get);
        }
        return wider;
    }

    private Result check(Statement statement) {
        List<Target> methods = methodsOf(statement).toList();
        List<Target> matched = methods.stream()
                .filter(statement::applies)
                .filter(method -> statement.checks().at().isEmpty()
                        || !statement
                                .checks()
                                .callsIn(method, classes.get(method.type()))
                                .isEmpty())
                .toList();
        Set<String> problems = new LinkedHashSet<>();
        if (matched.isEmpty() && !statement.mustMatch()) {
            return new Result(statement, List.of(), List.of());
        }
        if (classes.keySet().stream().noneMatch(statement::covers)) {
            problems.add("there is no class " + String.join(" or ", statement.classes()));
        } else {
            statement.methods().stream()
                    .filter(name -> matched.stream().noneMatch(method -> Statement.isCalled(name, method)))
                    .forEach(name -> problems.add(
                            statement.checks().at().isEmpty()
                                    ? whyNot(name, methods)
                                    : "no method " + name + " calls "
                                            + String.join(
                                                    " or ", statement.checks().at())));
        }
        for (Target method : matched) {
            Optional<Type> handle = handleType(statement, method, problems);
            Optional<Boolean> number = handle.map(ProbeCheck::isNumber);
            handle.ifPresent(type -> follow(type, statement.scope().condition(), problems));
            if (statement.verb() == Probe.Verb.CLOSE && number.isPresent()) {
                statement.kinds().stream()
                        .filter(kind -> openedAsNumber.containsKey(kind)
                                && !openedAsNumber.get(kind).contains(number.get()))
                        .forEach(kind -> problems.add(kind
                                + (number.get() ? " is opened as an object, but " : " is opened as a number, but ")
                                + Statement.overload(method) + " closes " + (number.get() ? "a number" : "an object")
                                + "; see handle="));
            }
        }
        return new Result(statement, matched.stream().map(ProbeCheck::describe).toList(), List.copyOf(problems));
    }

    private static String whyNot(String name, List<Target> methods) {
        return methods.stream()
                .filter(method -> Statement.isCalled(name, method))
                .findFirst()
                .map(
                        method -> describe(method)
                                + " lacks a value that this line takes. Without handle=, open takes the result, and the others arg0")
                .orElseGet(() -> "no method " + name
                        + " has a body here, and an inherited one counts only in its own class. There are: "
                        + methods.stream()
                                .sorted(Comparator.comparing(method -> -likeness(name, Statement.plainName(method))))
                                .map(Statement::overload)
                                .distinct()
                                .limit(SUGGESTED)
                                .collect(Collectors.joining(" ")));
    }

    /** How many of a name's pairs of letters another has. */
    private static long likeness(String name, String other) {
        String lower = name.toLowerCase(Locale.ROOT);
        return IntStream.range(1, lower.length())
                .filter(i -> other.toLowerCase(Locale.ROOT).contains(lower.substring(i - 1, i + 1)))
                .count();
    }

    /** Follows the handle's fields. Nothing if one is missing, or may be in a subclass. */
    private Optional<Type> handleType(Statement statement, Target method, Collection<String> problems) {
        Value handle = statement.handle().in(method);
        if (handle.fields().size() > statement.handle().fields().size()) {
            return Optional.of(Type.LONG_TYPE);
        }
        return follow(handle.type(method), handle.fields(), problems);
    }

    private Optional<Type> follow(Type holder, List<String> fields, Collection<String> problems) {
        Type type = holder;
        for (String field : fields) {
            Outline start = classes.get(type.getClassName());
            Optional<Type> next = Stream.iterate(start, Objects::nonNull, outline -> classes.get(outline.parent()))
                    .limit(classes.size())
                    .flatMap(outline -> Stream.ofNullable(outline.fields().get(field)))
                    .findFirst();
            if (next.isEmpty()) {
                if (start != null && !start.isAbstract() || type.getSort() < Type.ARRAY) {
                    problems.add(type.getClassName() + " has no field " + field);
                }
                return next;
            }
            type = next.get();
        }
        return Optional.of(type);
    }

    private Stream<Target> methodsOf(Statement statement) {
        return classes.values().stream()
                .filter(outline -> statement.covers(outline.type()))
                .flatMap(outline -> outline.methods().stream())
                .filter(Target::isWeavable);
    }

    private static boolean isNumber(Type type) {
        return type.getSort() < Type.ARRAY
                || Set.of("java.lang.Long", "java.lang.Integer", "long[]", "int[]")
                        .contains(type.getClassName());
    }

    private static String describe(Target method) {
        return method.type() + '.' + Statement.overload(method) + (method.isNative() ? " (native)" : "");
    }
}
