#include <jni.h>
#include <malloc.h>
#include <stdlib.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_Leftovers_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

enum { SIZE = 400 };

static void *volatile last;
static void *volatile list;

// The next block of this size takes the freed one's place, and finds the pointer there.
NATIVE(void, loseAndLeaveAPointer, jint size) {
    void *volatile *scratch = malloc((size_t)size);
    scratch[size / 8 - 1] = calloc(1, 100);
    free((void *)scratch);
}

NATIVE(void, loseUnwritten) {
    last = malloc(SIZE);
    last = NULL;
}

// The small block has room for 24 bytes, and realloc copies them all.
NATIVE(void, loseGrown) {
    last = malloc(8);
    void *grown = realloc(last, SIZE);
    last = grown;
    last = NULL;
}

NATIVE(void, keepUnwritten) {
    void **node = malloc(SIZE);
    *node = list;
    list = node;
}

// A program may use all the room that the allocator says a block has, and realloc keeps that too.
NATIVE(jboolean, growingKeepsPointers) {
    last = malloc(1);
    void *volatile *block = last;
    size_t count = malloc_usable_size(last) / sizeof *block;
    for (size_t i = 0; i < count; i++) {
        block[i] = (void *)&list;
    }
    block = realloc(last, SIZE);
    jboolean kept = count > 1;
    for (size_t i = 0; i < count; i++) {
        kept &= block[i] == &list;
    }
    free((void *)block);
    return kept;
}
