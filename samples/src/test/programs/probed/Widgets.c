#include <jni.h>
#include <stdint.h>
#include <stdlib.h>

JNIEXPORT jlong JNICALL Java_Widgets_make(JNIEnv *env, jclass type, jint bytes) {
    (void)env, (void)type;
    return bytes < 0 ? -22 : (jlong)(intptr_t)malloc((size_t)bytes);
}

JNIEXPORT jint JNICALL Java_Widgets_free(JNIEnv *env, jclass type, jlong widget) {
    (void)env, (void)type;
    free((void *)(intptr_t)widget);
    return 0;
}
