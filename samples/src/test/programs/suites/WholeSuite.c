#include <jni.h>

JNIEXPORT void JNICALL Java_WholeSuite_fill(JNIEnv *env, jclass type, jbyteArray array, jint count) {
    (void)type;
    jbyte *bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    for (jint i = 0; i < count; i++) {
        bytes[i] = 1;
    }
    (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
}
