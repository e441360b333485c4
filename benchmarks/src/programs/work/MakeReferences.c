#include <jni.h>

JNIEXPORT void JNICALL Java_MakeReferences_copy(JNIEnv *env, jclass type __attribute__((unused)), jobject object) {
    for (int i = 0; i < 10; i++) {
        (*env)->DeleteLocalRef(env, (*env)->NewLocalRef(env, object));
    }
}
