#include <jni.h>

JNIEXPORT void JNICALL Java_PinnedCallers_runPinned(JNIEnv *env, jclass owner, jobject task) {
    (void)owner;
    (*env)->CallVoidMethod(env, task, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, task), "run", "()V"));
}
