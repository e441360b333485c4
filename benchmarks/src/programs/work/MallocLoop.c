#include <jni.h>
#include <stdlib.h>

JNIEXPORT void JNICALL Java_MallocLoop_mallocAndFree(JNIEnv *env, jclass type, jint bytes) {
    (void)env, (void)type;
    void *volatile block = malloc((size_t)bytes);
    free(block);
}
