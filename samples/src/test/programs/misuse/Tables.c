#include <jni.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_int inside, released;

JNIEXPORT jlong JNICALL Java_Tables_create(JNIEnv *env, jclass type, jlong parent) {
    (void)env, (void)type, (void)parent;
    return (jlong)calloc(1, 200);
}

JNIEXPORT void JNICALL Java_Tables_free(JNIEnv *env, jclass type, jlong handle) {
    (void)env, (void)type;
    free((void *)handle);
}

JNIEXPORT jint JNICALL Java_Tables_read(JNIEnv *env, jclass type, jlong handle, jboolean slowly) {
    (void)env, (void)type;
    while (slowly && !released) {
        inside = 1;
        usleep(1000);
    }
    return *(jint *)handle;
}

JNIEXPORT jboolean JNICALL Java_Tables_isBeingRead(JNIEnv *env, jclass type, jlong handle, jboolean release) {
    (void)env, (void)type, (void)handle;
    released = release;
    return inside != 0;
}
