package io.nativescope.analysis.rule;

import io.nativescope.analysis.stack.Stack;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;

/** What is known of one library alone. It is data, in {@code library-advice.properties}. */
public final class LibraryAdvice {
    private static final Properties ADVICE = load();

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
