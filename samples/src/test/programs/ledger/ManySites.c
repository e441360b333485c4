#include <jni.h>

JNIEXPORT void JNICALL Java_ManySites_refer(JNIEnv *env, jclass type, jboolean leaks) {
    jobject reference = (*env)->NewGlobalRef(env, type);
    if (!leaks) {
        (*env)->DeleteGlobalRef(env, reference);
    }
}
