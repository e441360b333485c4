#include <jni.h>

JNIEXPORT void JNICALL Java_DeepStack_touch(JNIEnv *env, __attribute__((unused)) jclass type, jstring text) {
    (*env)->ReleaseStringUTFChars(env, text, (*env)->GetStringUTFChars(env, text, NULL));
}
