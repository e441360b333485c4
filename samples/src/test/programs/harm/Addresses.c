#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_Addresses_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

enum { FUNCTIONS = 4, JUMP = 14 };

static const char *const names[FUNCTIONS] = {"malloc", "free", "munmap", "realloc"};
static void *volatile linked[FUNCTIONS] = {malloc, free, munmap, realloc};
static void **saved;
static void *volatile block;

NATIVE(void, save) {
    saved = memcpy(malloc(sizeof linked), (void *[]){malloc, free, munmap, realloc}, sizeof linked);
}

NATIVE(void, compare) {
    void *volatile taken[FUNCTIONS] = {malloc, free, munmap, realloc};
    for (int i = 0; i < FUNCTIONS; i++) {
        void *found = dlsym(RTLD_DEFAULT, names[i]);
        Dl_info info = {0};
        dladdr(found, &info);
        printf("%s is in %s, starts a symbol: %d, has one address: %d\n", names[i], basename(info.dli_fname),
               info.dli_saddr == found, found == taken[i] && found == linked[i] && found == saved[i]);
    }
    printf("an alias is equal: %d\n", dlsym(RTLD_DEFAULT, "__libc_free") == taken[1]);
    fflush(stdout);
}

NATIVE(void, lose) {
    block = memset(malloc(64 << 10), 1, 64 << 10);
    free(block = malloc(64 << 10));
}

static volatile int heard;

static int unmap_and_note(void *address, size_t size) {
    heard |= (uintptr_t)block - (uintptr_t)address < size;
    return (int)syscall(SYS_munmap, address, size);
}

// Writes a jump over the start of munmap, which free calls inside the C library.
NATIVE(jboolean, patchHearsOfAFree) {
    unsigned char jump[JUMP] = {0xFF, 0x25};
    void *target = unmap_and_note, *function = dlsym(RTLD_NEXT, "munmap");
    memcpy(jump + 6, &target, sizeof target);
    mprotect((void *)((uintptr_t)function / 4096 * 4096), 2 * 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy(function, jump, JUMP);
    free(block = malloc(64 << 20));
    return (jboolean)heard;
}

// $ORIGIN is the folder of whichever library dlopen is to return to.
NATIVE(jboolean, findsItsNeighbour) {
    return dlopen("$ORIGIN/libAddresses.so", RTLD_LAZY) != NULL;
}

static struct sigaction earlier;

static void pass_on_unless_default(int number) {
    if (earlier.sa_handler != SIG_DFL) {
        earlier.sa_handler(number);
    }
}

NATIVE(void, surviveAnAbortSignal) {
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = pass_on_unless_default}, &earlier);
    raise(SIGABRT);
    sigaction(SIGABRT, &earlier, NULL);
}
