#include <dlfcn.h>
#include <jni.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_Rdma_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

static void *volatile buffer;
static volatile int unmapped;

static void on_release(void *start, size_t size, void *data UNUSED, bool by_allocator UNUSED) {
    unmapped += (uintptr_t)buffer - (uintptr_t)start < size;
    buffer = (uintptr_t)buffer - (uintptr_t)start < size ? NULL : buffer;
}

static void on_event(int type UNUSED, void **range, void *data) {
    on_release(range[0], (size_t)range[1], data, false);
}

static void call(void *library, const char *name, uintptr_t a, uintptr_t b, void *c) {
    ((int (*)(uintptr_t, uintptr_t, void *, void *))dlsym(library, name))(a, b, c, NULL);
}

// With no RDMA card, nothing else would have Open MPI patch the C library.
NATIVE(void, listenThroughOpenMpi) {
    void *mpi = dlopen("libmpi.so.40", RTLD_NOW | RTLD_GLOBAL);
    call(mpi, "MPI_Init", 0, 0, NULL);
    call(mpi, "mca_base_framework_open", (uintptr_t)dlsym(mpi, "opal_memory_base_framework"), 0, NULL);
    call(mpi, "opal_mem_hooks_register_release", (uintptr_t)on_release, 0, NULL);
}

NATIVE(void, listenThroughUcx) {
    enum { UCM_EVENT_VM_UNMAPPED = 1 << 17 };
    call(dlopen("libucs.so.0", RTLD_NOW | RTLD_GLOBAL), "ucm_set_event_handler", UCM_EVENT_VM_UNMAPPED, 0, on_event);
}

NATIVE(jint, heardAfterAFree) {
    free(buffer = malloc(64 << 20));
    return unmapped;
}
