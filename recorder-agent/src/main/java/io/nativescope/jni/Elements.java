package io.nativescope.jni;

import java.util.List;

/** Words and sizes for what native code holds. */
final class Elements {
    /** In the order of HoldType in holds.h. */
    private static final List<String> TYPES =
            List.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

    private static final int[] BYTES = {1, 1, 2, 2, 4, 8, 4, 8};

    private static final int STRING = 8;

    /** As in threads.h. */
    private static final int OF_REFERENCES = 0xFE;

    private Elements() {}

    /** As in "long[2]". */
    static String describe(int type, long bytes) {
        return TYPES.get(type) + '[' + bytes / BYTES[type] + ']';
    }

    /** What a function for fields, or for arrays, was really given. */
    static String holder(int type, boolean isField) {
        if (type >= TYPES.size() && type != OF_REFERENCES) {
            return isField ? "an object that has no such field" : "an object that is no array";
        }
        String name = type == OF_REFERENCES ? "Object" : TYPES.get(type);
        return isField ? "a field of type " + name : "an array of type " + name + "[]";
    }

    /** Held in jvm.h. */
    static String describeHeld(int type, int length) {
        if (type == STRING) {
            return "String of " + length + " characters";
        }
        return type < TYPES.size() ? TYPES.get(type) + '[' + length + ']' : "";
    }

    static long bytes(int type, int length) {
        return (long) length * (type < BYTES.length ? BYTES[type] : Character.BYTES);
    }

    /** The JNI function that takes a hold of this HoldType. */
    static String getter(int holdType) {
        if (holdType < TYPES.size()) {
            String type = TYPES.get(holdType);
            return "Get" + Character.toUpperCase(type.charAt(0)) + type.substring(1) + "ArrayElements";
        }
        return List.of(
                        "GetStringChars",
                        "GetStringUTFChars",
                        "NewGlobalRef",
                        "NewWeakGlobalRef",
                        "GetPrimitiveArrayCritical",
                        "GetStringCritical")
                .get(holdType - TYPES.size());
    }
}
