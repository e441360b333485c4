package io.nativescope.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The results by which a call says that it failed. One that throws has always failed.
 *
 * @param values single results, with 0 for false and 1 for true
 */
public record Failure(List<Long> values, boolean negative, boolean nonzero) {
    /** Reads a list such as {@code 0,negative}. Returns nothing if the text is no such list. */
    static Optional<Failure> parse(String text) {
        List<String> words = List.of(text.toLowerCase(Locale.ROOT).split(",", -1));
        List<Long> values = new ArrayList<>();
        for (String word : words) {
            switch (word) {
                case "negative", "nonzero", "throw" -> {}
                case "false" -> values.add(0L);
                case "true" -> values.add(1L);
                default -> {
                    try {
                        values.add(Long.decode(word));
                    } catch (NumberFormatException e) {
                        return Optional.empty();
                    }
                }
            }
        }
        return Optional.of(new Failure(values, words.contains("negative"), words.contains("nonzero")));
    }

    public boolean needsResult() {
        return negative || nonzero || !values.isEmpty();
    }

    public boolean is(long result) {
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) == result) {
                return true;
            }
        }
        return negative && result < 0 || nonzero && result != 0;
    }
}
