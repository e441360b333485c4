#include <jni.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE(result, name, parameter)                                             \
    JNIEXPORT result JNICALL Java_Tiles_##name(__attribute__((unused)) JNIEnv *env, \
                                               __attribute__((unused)) jclass type, parameter)

typedef struct {
    size_t bytes;
    char pixels[];
} Tile;

NATIVE(jlong, create, jint bytes) {
    Tile *tile = calloc(1, sizeof(Tile) + bytes);
    if (tile != NULL) {
        tile->bytes = bytes;
    }
    return (intptr_t)tile;
}

NATIVE(jlong, copy, jlong address) {
    const Tile *tile = (const Tile *)(intptr_t)address;
    void *copy = malloc(sizeof(Tile) + tile->bytes);
    return copy == NULL ? 0 : (intptr_t)memcpy(copy, tile, sizeof(Tile) + tile->bytes);
}

NATIVE(void, free, jlong address) {
    free((void *)(intptr_t)address);
}
