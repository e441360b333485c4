package io.nativescope.analysis.rule;

import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** What is known of one library alone. It is data, in {@code library-advice.properties}. */
public final class LibraryAdvice {
    private static final Properties ADVICE = load();
    private static final Pattern ALLOCATORS = Pattern.compile(ADVICE.getProperty("allocators"));
    private static final int FRAMES_OF_AN_ALLOCATOR = 6;

    private LibraryAdvice() {}

    /** The advice for a rule's finding whose stack passes through a class that has some. */
    public static Optional<String> of(String ruleId, Stack stack) {
        return stack.frames().stream()
                .map(frame -> ADVICE.getProperty(ruleId + '/' + frame.type()))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Whether a library opened this for its own use, and offers no way to close it. */
    public static boolean keepsForItself(String kind, Stack stack) {
        List<String> keepers = List.of(ADVICE.getProperty("kept/" + kind, "").split(" +"));
        return stack.frames().stream()
                .anyMatch(frame ->
                        keepers.contains(frame.type()) || keepers.contains(frame.type() + '.' + frame.method()));
    }

    /** Whether a library opened this as a part of something else, whose user cannot reach it. Shaded copies count too. */
    public static boolean isInnerPart(String kind, Stack stack) {
        List<String> makers = List.of(ADVICE.getProperty("inner/" + kind, "-").split(" +"));
        // Beyond the site, the library may only have called the application back.
        return stack.frames().stream()
                .limit(stack.blamed() + 1)
                .anyMatch(frame -> makers.stream().anyMatch(maker -> ('.' + frame.type()).contains('.' + maker)));
    }

    /** Whether the stack passes through a package that holds memory for this kind, apart from the one that opens it. */
    public static boolean allocatesFor(String kind, Stack stack) {
        List<String> packages =
                List.of(ADVICE.getProperty("allocates/" + kind, "-").split(" +"));
        return stack.frames().stream().anyMatch(frame -> frame.isIn(packages));
    }

    /** Whether the system allows a process only so many of this kind, whatever their size. */
    public static boolean isLimitedInNumber(String kind) {
        return ADVICE.containsKey("limited/" + kind);
    }

    /** Whether a native stack leads straight into an allocator that is not watched. */
    public static boolean isInAllocator(List<NativeFrame> nativeStack) {
        return nativeStack.stream()
                .limit(FRAMES_OF_AN_ALLOCATOR)
                .anyMatch(frame -> ALLOCATORS
                        .matcher(frame.library() + ' ' + frame.symbol())
                        .find());
    }

    /** If a native library keeps all its handles in tables of its own, the start of their kinds' names. */
    public static Optional<String> kindsInTablesOf(String nativeLibrary) {
        return ADVICE.stringPropertyNames().stream()
                .filter(key -> key.startsWith("tables/") && nativeLibrary.contains(ADVICE.getProperty(key)))
                .map(key -> key.substring("tables/".length()))
                .findFirst();
    }

    private static Properties load() {
        try (InputStream in = LibraryAdvice.class.getResourceAsStream("library-advice.properties")) {
            Properties advice = new Properties();
            advice.load(in);
            return advice;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
