package io.nativescope.suggest;

import io.nativescope.probe.Target;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/** A native method, and what its name and its callers tell of it. */
final class Native {
    private static final Set<String> OPENING = Set.of(
            "create",
            "new",
            "open",
            "init",
            "alloc",
            "allocate",
            "malloc",
            "calloc",
            "make",
            "prepare",
            "connect",
            "startup",
            "load",
            "copy",
            "clone",
            "dup",
            "parse",
            "build");
    /** The surest first. */
    private static final List<String> CLOSING = List.of(
            "free",
            "destroy",
            "dispose",
            "dealloc",
            "deallocate",
            "close",
            "disconnect",
            "release",
            "unref",
            "finalize",
            "delete",
            "shutdown",
            "end");

    private static final Set<String> ACCESSORS = Set.of("get", "set", "add", "is", "has");
    private static final Set<String> FILLERS = Set.of("native", "jni", "internal", "handle", "n");
    private static final Pattern WORD = Pattern.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])");

    final Target method;
    /** The fields in which callers keep the result, as {@code a.b.Class.field}. */
    final Set<String> storedIn = new TreeSet<>();
    /** For each argument, the fields from which callers take it. */
    final Map<Integer, Set<String>> takenFrom = new TreeMap<>();

    private final List<String> words;

    Native(Target method) {
        this.method = method;
        // C libraries run a prefix into the verb, as in H5Fopen and nmalloc.
        words = WORD.matcher(method.name())
                .results()
                .map(word -> word.group().toLowerCase(Locale.ROOT))
                .flatMap(word -> !isVerb(word) && isVerb(word.substring(1))
                        ? Stream.of(word.substring(0, 1), word.substring(1))
                        : Stream.of(word))
                .toList();
    }

    boolean mayOpen() {
        return isHandle(method.result())
                && !mayClose()
                && !isAccessor()
                && (words.stream().anyMatch(OPENING::contains) || !storedIn.isEmpty());
    }

    boolean mayClose() {
        return doubtOfClosing() < CLOSING.size()
                && !isAccessor()
                && method.result().getSort() < Type.ARRAY
                && handleArgument() >= 0;
    }

    /** Ranks how clearly its name says that it frees something. Lower is clearer. */
    int doubtOfClosing() {
        return (int) CLOSING.stream().takeWhile(verb -> !words.contains(verb)).count();
    }

    private boolean isAccessor() {
        return words.stream().limit(1).anyMatch(ACCESSORS::contains);
    }

    /** The argument that callers take from a field of their own, or else the first that could be a handle. It is -1 if none could. */
    int handleArgument() {
        List<Integer> possible = IntStream.range(0, method.parameters().length)
                .filter(i -> isHandle(method.parameters()[i]))
                .boxed()
                .toList();
        return possible.stream()
                .filter(takenFrom::containsKey)
                .findFirst()
                .or(() -> possible.stream().findFirst())
                .orElse(-1);
    }

    Set<String> handleFields() {
        return takenFrom.getOrDefault(handleArgument(), Set.of());
    }

    /** The name without its verb, as "cursor" of openCursor and of closeCursor. */
    String subject() {
        return words.stream()
                .filter(word -> !isVerb(word) && !FILLERS.contains(word))
                .collect(Collectors.joining("-"));
    }

    String simpleClassName() {
        return method.type()
                .substring(
                        Math.max(method.type().lastIndexOf('.'), method.type().lastIndexOf('$')) + 1);
    }

    static String dashed(String name) {
        return WORD.matcher(name)
                .results()
                .map(word -> word.group().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("-"));
    }

    static boolean isHandle(Type type) {
        return type.getSort() == Type.LONG || type.getClassName().equals("java.nio.ByteBuffer");
    }

    private static boolean isVerb(String word) {
        return OPENING.contains(word) || CLOSING.contains(word);
    }
}
