#include <jni.h>

static jlong open_one(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jobject self) {
    return 41;
}

JNIEXPORT void JNICALL Java_Reflected_00024Stored_close(JNIEnv *env, jclass type, __attribute__((unused)) jlong id) {
    JNINativeMethod open = {"open", "()J", open_one};
    (*env)->RegisterNatives(env, type, &open, 1);
}
