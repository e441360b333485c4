#include <jni.h>
#include <unistd.h>

static volatile int inside;

JNIEXPORT void JNICALL Java_HeldAtExit_hold(JNIEnv *env, jclass type, jarray array) {
    (void)type;
    (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    for (inside = 1;;) {
        pause();
    }
}

JNIEXPORT jboolean JNICALL Java_HeldAtExit_isInside(JNIEnv *env, jclass type) {
    (void)env;
    (void)type;
    return inside != 0;
}
