package io.nativescope.analysis.rule;

import io.nativescope.analysis.stack.Stack;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;

/** Advice that holds for one library alone. It is data, in {@code library-advice.properties}. */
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
