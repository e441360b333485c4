#define _GNU_SOURCE
#include <jni.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_Losses_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

enum { PAGE = 4096 };

static void *volatile last;
static void *volatile list;
static __thread void *volatile own_list;
static void (*volatile release)(void *) = free;

static void lose(void *block) {
    last = block;
    last = NULL;
}

static void *linked_to(void *next) {
    void **node = calloc(1, 40);
    if (node != NULL) {
        *node = next;
    }
    return node;
}

static char *map(size_t pages) {
    return mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

NATIVE(void, plain) {
    lose(calloc(10, 100));
}

NATIVE(void, grown) {
    lose(realloc(last = malloc(8), 3000));
}

NATIVE(void, aligned) {
    void *block;
    lose(posix_memalign(&block, 256, 500) == 0 ? block : NULL);
}

NATIVE(void, printed) {
    char *text;
    lose(asprintf(&text, "%099d", 1) > 0 ? text : NULL);
}

NATIVE(void, chain) {
    lose(linked_to(linked_to(linked_to(NULL))));
}

NATIVE(void, seldom) {
    lose(calloc(1, 48));
}

NATIVE(void, partlyUnmapped) {
    munmap(map(3) + PAGE, 2 * PAGE);
}

NATIVE(void, remapped) {
    munmap(mremap(map(1), PAGE, 64 * PAGE, MREMAP_MAYMOVE), 64 * PAGE);
}

NATIVE(void, freedThroughAPointer) {
    release(calloc(1, 100));
}

NATIVE(void, keptInAVariable) {
    list = linked_to(list);
}

NATIVE(void, keptByTheThread) {
    own_list = linked_to(own_list);
}

NATIVE(jlong, create) {
    return (jlong)(intptr_t)calloc(1, 64);
}

static void *lose_in_thread(void *unused) {
    for (int i = 0; i < 200; i++) {
        lose(calloc(1, 72));
    }
    return unused;
}

NATIVE(void, inNativeThread) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, lose_in_thread, NULL) == 0) {
        pthread_join(thread, NULL);
    }
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm UNUSED, void *reserved UNUSED) {
    for (int i = 0; i < 200; i++) {
        lose(calloc(1, 56));
    }
    return JNI_VERSION_1_8;
}
