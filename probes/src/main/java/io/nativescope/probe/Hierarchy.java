package io.nativescope.probe;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Follows supertypes, without loading any class. */
public interface Hierarchy {
    /** Deeper than this, the class files form a circle. */
    int MAX_DEPTH = 32;

    /** Null if the class file cannot be found. */
    Outline outline(String type);

    /** Whether a class is a subtype of {@code base}. It, and all between, must be in the package of that or below it. */
    default boolean isBelow(Outline outline, String base) {
        String home = base.substring(0, base.lastIndexOf('.') + 1);
        List<Outline> level = outline.type().startsWith(home) ? List.of(outline) : List.of();
        for (int depth = 0; depth < MAX_DEPTH && !level.isEmpty(); depth++) {
            Set<String> above = new HashSet<>();
            level.forEach(each -> above.addAll(each.supertypes()));
            if (above.contains(base)) {
                return true;
            }
            level = above.stream()
                    .filter(type -> type.startsWith(home) && !type.startsWith("java."))
                    .map(this::outline)
                    .filter(Objects::nonNull)
                    .toList();
        }
        return false;
    }
}
