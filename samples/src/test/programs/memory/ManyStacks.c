#include <jni.h>
#include <stdlib.h>

#define UNUSED __attribute__((unused))

// The gap moves each block on, so that the agent has many freed addresses to remember.
JNIEXPORT jlong JNICALL Java_ManyStacks_allocate(JNIEnv *env UNUSED, jclass owner UNUSED) {
    static size_t count;
    void *volatile gap = malloc(2000 + count++ % 6000 * 16);
    jlong block = (jlong)malloc(2000);
    free(gap);
    return block;
}

JNIEXPORT void JNICALL Java_ManyStacks_free(JNIEnv *env UNUSED, jclass owner UNUSED, jlong block) {
    free((void *)block);
}
