package io.nativescope.jni;

import java.lang.reflect.Array;
import java.util.List;

/** Words and sizes for what native code holds. */
final class Elements {
    /** In the order of Sort in holds.h. */
    private static final List<String> TYPES =
            List.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

    private static final int[] BYTES = {1, 1, 2, 2, 4, 8, 4, 8};

    private Elements() {}

    /** As in "long[2]". */
    static String describe(int type, long bytes) {
        return TYPES.get(type) + '[' + bytes / BYTES[type] + ']';
    }

    static String describe(Object held) {
        if (held instanceof String string) {
            return "String of " + string.length() + " characters";
        }
        return type(held) < 0 ? "" : describe(type(held), bytes(held));
    }

    static long bytes(Object held) {
        if (held instanceof String string) {
            return 2L * string.length();
        }
        return type(held) < 0 ? 0 : (long) Array.getLength(held) * BYTES[type(held)];
    }

    /** The JNI function that takes a hold of this Sort. */
    static String getter(int sort) {
        if (sort < TYPES.size()) {
            String type = TYPES.get(sort);
            return "Get" + Character.toUpperCase(type.charAt(0)) + type.substring(1) + "ArrayElements";
        }
        return List.of(
                        "GetStringChars",
                        "GetStringUTFChars",
                        "NewGlobalRef",
                        "NewWeakGlobalRef",
                        "GetPrimitiveArrayCritical",
                        "GetStringCritical")
                .get(sort - TYPES.size());
    }

    private static int type(Object held) {
        return held == null || !held.getClass().isArray()
                ? -1
                : TYPES.indexOf(held.getClass().getComponentType().getName());
    }
}
