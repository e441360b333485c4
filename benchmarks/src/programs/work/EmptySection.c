#include <jni.h>

JNIEXPORT void JNICALL Java_EmptySection_touch(JNIEnv *env, jclass type, jbyteArray array) {
    (void)type;
    void *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}
