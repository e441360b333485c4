#include <jni.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_Verdicts_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

static void *volatile last;
static char *volatile ends[64];

NATIVE(void, lose, jint blocks, jint bytes) {
    for (jint i = 0; i < blocks; i++) {
        last = calloc(1, (size_t)bytes);
    }
    last = NULL;
}

NATIVE(jlong, allocate, jint bytes) {
    last = calloc(1, (size_t)bytes);
    return (jlong)(intptr_t)last;
}

NATIVE(void, free, jlong block) {
    free((void *)(intptr_t)block);
}

NATIVE(void, keepInEpoll) {
    static int loop = -1;
    loop = loop < 0 ? epoll_create1(0) : loop;
    epoll_ctl(loop, EPOLL_CTL_ADD, eventfd(0, 0), &(struct epoll_event){.events = EPOLLIN, .data.ptr = calloc(1, 300)});
}

NATIVE(void, keepByItsEnd) {
    static size_t count;
    ends[count++] = (char *)calloc(1, 256) + 256;
}

NATIVE(void, reference, jobject object) {
    (*env)->NewGlobalRef(env, object);
}

NATIVE(void, exit) {
    exit(0);
}
