#include <jni.h>
#include <signal.h>
#include <stdlib.h>

JNIEXPORT jint JNICALL Java_Crashing_read(JNIEnv *env, jclass type, jlong address) {
    (void)env, (void)type;
    return *(volatile jint *)address;
}

JNIEXPORT jlong JNICALL Java_Crashing_allocate(JNIEnv *env, jclass type, jint bytes) {
    (void)env, (void)type;
    return (jlong)malloc((size_t)bytes);
}

JNIEXPORT jint JNICALL Java_Crashing_free(JNIEnv *env, jclass type, jlong address) {
    (void)env, (void)type;
    free((void *)address);
    return 0;
}

JNIEXPORT jlong JNICALL Java_Crashing_addressOf(JNIEnv *env, jclass type, jobject buffer) {
    (void)type;
    return (jlong)(*env)->GetDirectBufferAddress(env, buffer);
}

// Too large for the thread's cache, so that glibc notices with its arena locked.
JNIEXPORT jint JNICALL Java_Crashing_corrupt(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    char *volatile block = malloc(5000);
    // cppcheck-suppress uninitdata
    ((volatile size_t *)block)[-1] += 16;
    free(block);
    return 0;
}

// The agent's hook is the first to read the pointer.
JNIEXPORT jint JNICALL Java_Crashing_setAbortAction(JNIEnv *env, jclass type, jlong address) {
    (void)env, (void)type;
    return sigaction(SIGABRT, (const struct sigaction *)address, NULL) + 1;
}
