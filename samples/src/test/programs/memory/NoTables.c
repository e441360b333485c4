// As -fno-asynchronous-unwind-tables would, this leaves the file's functions out of .eh_frame.
__asm__(".cfi_sections .debug_frame");

#include <jni.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_NoTables_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

static void *volatile last;

NATIVE(jlong, lose, jlong result) {
    last = calloc(1, 321);
    last = NULL;
    return result;
}

// It ends in a jump to realloc, whose caller then seems to be the agent's diverted return.
NATIVE(jlong, loseByAJump) {
    return (jlong)realloc(last = malloc(10), 4000);
}

// It takes the address of mmap, so its calls go through the same slot.
NATIVE(void, loseMapping) {
    last = mmap;
    last = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    last = NULL;
}

NATIVE(void, unmapThroughAPointer) {
    enum { MAPPINGS = 50 };
    int (*volatile unmap)(void *, size_t) = munmap;
    void *all[MAPPINGS];
    for (int i = 0; i < MAPPINGS; i++) {
        all[i] = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    for (int i = 0; i < MAPPINGS; i++) {
        unmap(all[i], 1 << 20);
        ((void *volatile *)all)[i] = NULL;
    }
}
