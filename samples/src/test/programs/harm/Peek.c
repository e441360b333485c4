#include <jni.h>

JNIEXPORT jbyte JNICALL Java_Peek_swap(JNIEnv *env, __attribute__((unused)) jclass type, jbyteArray array, jint index) {
    jbyte *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jbyte old = elements[index];
    elements[index] = 1;
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
    return old;
}
