package io.nativescope.terms;

import java.util.regex.Pattern;

/** Names native libraries the same way in every run. */
public final class LibraryNames {
    /** A library that is unpacked from a jar gets a number or a UUID in its name, another in each run. */
    private static final Pattern RANDOM_PART =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}-?|[-_]?\\d{9,}");

    private LibraryNames() {}

    public static String withoutRandomPart(String fileName) {
        return RANDOM_PART.matcher(fileName).replaceAll("");
    }
}
