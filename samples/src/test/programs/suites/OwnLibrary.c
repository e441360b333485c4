#include <jni.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_OwnLibrary_##name
#define UNUSED __attribute__((unused))

static char *volatile sink;
static void (*volatile release)(void *) = free;

NATIVE(jlong, allocate)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return (jlong)calloc(1, 40);
}

NATIVE(void, release)(JNIEnv *env UNUSED, jclass type UNUSED, jlong block) {
    release((void *)block);
}

NATIVE(void, fill)(JNIEnv *env UNUSED, jclass type UNUSED, jlong block, jint count) {
    memset((void *)block, 1, (size_t)count);
}

NATIVE(void, lose)(JNIEnv *env UNUSED, jclass type UNUSED, jboolean really) {
    sink = really ? malloc(24) : NULL; // loses
    sink = NULL;
}

NATIVE(void, loseThePart)(JNIEnv *env UNUSED, jclass type UNUSED) {
    char *volatile *whole = malloc(64);
    whole[4] = malloc(24);
    release((void *)whole);
}

NATIVE(void, cache)(JNIEnv *env UNUSED, jclass type UNUSED) {
    static char *volatile table;
    table = table != NULL ? table : malloc(1000);
}

// With a locale, the C library keeps blocks for good.
NATIVE(void, match)(JNIEnv *env UNUSED, jclass type UNUSED) {
    regex_t pattern;
    regcomp(&pattern, "[a-z]+", REG_EXTENDED);
    regfree(&pattern);
}

NATIVE(void, deleteTwice)(JNIEnv *env, jclass type) {
    jobject reference = (*env)->NewGlobalRef(env, type);
    (*env)->DeleteGlobalRef(env, reference);
    (*env)->DeleteGlobalRef(env, reference);
}
