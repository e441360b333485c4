#include <jni.h>
#include <stdlib.h>
#include <string.h>

JNIEXPORT void JNICALL Java_Portable_fill(JNIEnv *env, jclass type, jbyteArray array, jint count) {
    (void)type;
    jbyte *bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    memset(bytes, 1, (size_t)count);
    (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
}

JNIEXPORT jint JNICALL Java_Portable_first(JNIEnv *env, jclass type, jintArray array) {
    (void)type;
    return (*env)->GetIntArrayElements(env, array, NULL)[0];
}

JNIEXPORT void JNICALL Java_Portable_store(JNIEnv *env, jobject self, jdouble value) {
    jclass type = (*env)->GetObjectClass(env, self);
    (*env)->SetDoubleField(env, self, (*env)->GetFieldID(env, type, "value", "D"), value);
}

static void *volatile last;

__attribute__((noinline)) static void make_block(size_t bytes) {
    last = calloc(1, bytes);
    last = NULL;
}

// Its result passes through the agent's diverted return.
JNIEXPORT jdouble JNICALL Java_Portable_lose(JNIEnv *env, jclass type, jdouble value) {
    (void)env, (void)type;
    last = malloc(50);
    free(last);
    make_block(777);
    return 2 * value;
}

// musl's own functions have no unwind tables.
JNIEXPORT jint JNICALL Java_Portable_copy(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    last = strdup("a text");
    last = NULL;
    return 0;
}

JNIEXPORT jint JNICALL Java_Portable_borrow(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    last = malloc(20);
    free(last);
    return 0;
}

// It writes one byte too many. Its arguments fill the registers, and pass through a thunk.
JNIEXPORT jdouble JNICALL Java_Portable_stray(JNIEnv *env, jobject self, jobject buffer, jint a, jint b, jint c, jint d,
                                              jint e, jint f, jdouble g, jfloat h) {
    (void)self;
    memset((*env)->GetDirectBufferAddress(env, buffer), 1, (size_t)(*env)->GetDirectBufferCapacity(env, buffer) + 1);
    return a + b + c + d + e + f + g + h;
}
