#include <jni.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))
#define NATIVE(name) JNIEXPORT void JNICALL Java_Growing_##name(JNIEnv *env UNUSED, jclass owner UNUSED, jint bytes)

enum { RING = 256 };

static void *volatile last;
static void (*volatile copied_free)(void *);

static void *touched(void *block, jint bytes) {
    return block == NULL ? NULL : memset(block, 1, (size_t)bytes);
}

NATIVE(lose) {
    last = touched(malloc((size_t)bytes), bytes);
}

NATIVE(work) {
    free(last = touched(malloc((size_t)bytes), bytes));
}

// A cache of fixed size. It frees through a pointer that it takes as it starts.
NATIVE(refresh) {
    static void *ring[RING];
    static int next;
    if (copied_free == NULL) {
        copied_free = free;
    }
    copied_free(ring[next]);
    ring[next] = touched(malloc((size_t)bytes), bytes);
    next = (next + 1) % RING;
}

// Each hole lies between two live blocks, and is a little too small for the next. A block that has found a free
// place of its own gives that place back whole, so many are live at once, and few of them can.
NATIVE(fragment) {
    static void *recent[32];
    static int next;
    void *block = touched(malloc((size_t)bytes), bytes);
    last = realloc(recent[next], 64);
    recent[next] = block;
    next = (next + 1) % 32;
}

// As an allocator that talks to the kernel itself.
NATIVE(hide) {
    touched(
        (void *)syscall(SYS_mmap, NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1L, 0L),
        bytes);
}
