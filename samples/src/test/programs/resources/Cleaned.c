#include <jni.h>
#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))

JNIEXPORT jlong JNICALL Java_Cleaned_00024Native_allocate(JNIEnv *env UNUSED, jclass type UNUSED, jint bytes) {
    void *block = malloc((size_t)bytes);
    return block == NULL ? 0 : (jlong)memset(block, 1, (size_t)bytes);
}

JNIEXPORT void JNICALL Java_Cleaned_00024Native_free(JNIEnv *env UNUSED, jclass type UNUSED, jlong address) {
    free((void *)address);
}
