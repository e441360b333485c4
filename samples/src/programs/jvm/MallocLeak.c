#include <jni.h>
#include <stdlib.h>
#include <string.h>

static void *volatile last;

JNIEXPORT void JNICALL Java_MallocLeak_work(JNIEnv *env, jclass type, jint bytes, jboolean freeing) {
    (void)env, (void)type;
    last = malloc((size_t)bytes);
    if (last != NULL) {
        memset(last, 1, (size_t)bytes);
    }
    if (freeing) {
        free(last);
    }
}
