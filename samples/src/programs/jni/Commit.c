#include <jni.h>

static void twice(JNIEnv *env, jintArray values, jint mode) {
    jsize length = (*env)->GetArrayLength(env, values);
    jint *elements = (*env)->GetIntArrayElements(env, values, NULL);
    for (jsize i = 0; i < length; i++) {
        elements[i] *= 2;
    }
    (*env)->ReleaseIntArrayElements(env, values, elements, mode);
}

// JNI_COMMIT copies the elements back, so the result is right, and keeps the copy for a release that never comes.
JNIEXPORT void JNICALL Java_Commit_twice(JNIEnv *env, jclass type, jintArray values) {
    (void)type;
    twice(env, values, JNI_COMMIT);
}

JNIEXPORT void JNICALL Java_Commit_twiceFixed(JNIEnv *env, jclass type, jintArray values) {
    (void)type;
    twice(env, values, 0);
}
