#include <jni.h>

// In the heap, an array's length lies just before its elements. Before a guarded copy there is a fence.
JNIEXPORT jboolean JNICALL Java_WrongCalls_isCopied(JNIEnv *env, jclass type, jintArray array) {
    (void)type;
    jint length = (*env)->GetArrayLength(env, array);
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jboolean copied = elements[-1] != length;
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
    return copied;
}
