// Makes the Java arrays in which native methods return their results.
#pragma once

#include "jvm.h"

#include <string.h>

static inline jlongArray java_longs(JNIEnv *env, const void *values, size_t count) {
    jlongArray array = real.NewLongArray(env, (jsize)count);
    if (array != NULL) {
        real.SetLongArrayRegion(env, array, 0, (jsize)count, values);
    }
    return array;
}

static inline jbyteArray java_bytes(JNIEnv *env, const char *text) {
    jbyteArray array = real.NewByteArray(env, (jsize)strlen(text));
    if (array != NULL) {
        real.SetByteArrayRegion(env, array, 0, (jsize)strlen(text), (const jbyte *)text);
    }
    return array;
}
