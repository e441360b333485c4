#include <jni.h>

static void mark(JNIEnv *env, jbyteArray input, jlongArray bitmap, jsize length, jsize words) {
    jbyte *in = (*env)->GetPrimitiveArrayCritical(env, input, NULL);
    jlong *out = (*env)->GetPrimitiveArrayCritical(env, bitmap, NULL);
    for (jsize word = 0; word < words; word++) {
        out[word] = 0;
    }
    for (jsize i = 0; i < length; i++) {
        out[i / 64] |= (jlong)((unsigned long long)(in[i] != 0) << i % 64);
    }
    (*env)->ReleasePrimitiveArrayCritical(env, bitmap, out, 0);
    (*env)->ReleasePrimitiveArrayCritical(env, input, in, JNI_ABORT);
}

// One word too many when the length is a multiple of 64. It lands on the header of the next object in the heap.
JNIEXPORT void JNICALL Java_Bitmap_mark(JNIEnv *env, jclass type, jbyteArray input, jlongArray bitmap) {
    (void)type;
    jsize length = (*env)->GetArrayLength(env, input);
    mark(env, input, bitmap, length, length / 64 + 1);
}

JNIEXPORT void JNICALL Java_Bitmap_markFixed(JNIEnv *env, jclass type, jbyteArray input, jlongArray bitmap) {
    (void)type;
    jsize length = (*env)->GetArrayLength(env, input);
    mark(env, input, bitmap, length, (length + 63) / 64);
}
