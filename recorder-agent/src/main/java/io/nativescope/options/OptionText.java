package io.nativescope.options;

import io.nativescope.terms.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;

/** Options as they were typed: {@code name=value} pairs between commas. A doubled comma is a comma in a value. */
final class OptionText {
    private final Consumer<String> complaints;
    private final List<String[]> pairs = new ArrayList<>();
    private final List<String> known = new ArrayList<>();

    OptionText(String text, Consumer<String> complaints) {
        this.complaints = complaints;
        for (String pair : unfold(text == null ? "" : text).replace(",,", "\0").split(",")) {
            String[] parts = pair.replace('\0', ',').split("=", 2);
            if (!pair.isBlank()) {
                pairs.add(new String[] {parts[0].strip(), parts.length < 2 ? "" : parts[1].strip()});
            }
        }
    }

    /** An attach can pass only 1,024 bytes, so {@code @FILE} stands for that file's text. */
    private String unfold(String text) {
        try {
            return text.startsWith("@") ? Files.readString(Path.of(text.substring(1))) : text;
        } catch (IOException | InvalidPathException e) {
            complaints.accept("the options in " + text.substring(1) + " are ignored: " + e);
            return "";
        }
    }

    /** The values of an option, but for those that {@code reader} refuses with an {@code IllegalArgumentException}. */
    <T> List<T> all(String name, Function<String, T> reader) {
        known.add(name);
        List<T> values = new ArrayList<>();
        for (String[] pair : pairs) {
            if (pair[0].equalsIgnoreCase(name) && pair[1].isEmpty()) {
                complaints.accept("option '" + name + "' is ignored: it needs a value, as in " + name + "=VALUE");
            } else if (pair[0].equalsIgnoreCase(name)) {
                try {
                    values.add(reader.apply(pair[1]));
                } catch (IllegalArgumentException e) {
                    complaints.accept("option '" + pair[0] + '=' + pair[1] + "' is ignored: " + e.getMessage());
                }
            }
        }
        return values;
    }

    <T> T last(String name, T otherwise, Function<String, T> reader) {
        List<T> values = all(name, reader);
        return values.isEmpty() ? otherwise : values.get(values.size() - 1);
    }

    String text(String name, String otherwise) {
        return last(name, otherwise, value -> value);
    }

    Duration duration(String name, Duration otherwise, Duration least) {
        return last(name, otherwise, value -> Amounts.duration(value, least));
    }

    <T> T choice(String name, T otherwise, List<T> choices) {
        return last(name, otherwise, value -> among(choices, value));
    }

    static <T> T among(Collection<T> choices, String value) {
        StringJoiner names = new StringJoiner(", ");
        for (T choice : choices) {
            if (choice.toString().equalsIgnoreCase(value)) {
                return choice;
            }
            names.add(choice.toString().toLowerCase(Locale.ROOT));
        }
        throw new IllegalArgumentException("the values are " + names.toString().replaceFirst(", ([^,]*)$", " and $1"));
    }

    /** Call it once every option has been asked for. */
    void complainOfUnknown() {
        for (String[] pair : pairs) {
            if (!known.contains(pair[0].toLowerCase(Locale.ROOT))) {
                complaints.accept(
                        "unknown option '" + pair[0] + "' is ignored; the options are " + String.join(", ", known));
            }
        }
    }
}
