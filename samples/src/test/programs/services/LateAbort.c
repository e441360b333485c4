#include <jni.h>
#include <stdlib.h>

static void tear_down(void) {
    abort();
}

JNIEXPORT void JNICALL Java_LateAbort_abortAtExit(JNIEnv *env, jclass type) {
    (void)env;
    (void)type;
    atexit(tear_down);
}
