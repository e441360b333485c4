#define _GNU_SOURCE
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_Aborts_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

static struct sigaction earlier;
static atomic_int rounds;

static void pass_on(int number, siginfo_t *info, void *context) {
    if (earlier.sa_handler == SIG_DFL) {
        sigaction(number, &earlier, NULL);
        raise(number);
    } else {
        earlier.sa_sigaction(number, info, context);
    }
}

NATIVE(void, restoreAndChain) {
    signal(SIGABRT, signal(SIGABRT, SIG_IGN));
    sigaction(SIGABRT, &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO}, &earlier);
    raise(SIGABRT);
}

static void *resize_for_ever(void *block) {
    for (size_t size = 1;; size = size * 7 % 9973, rounds++) {
        free(realloc(block = malloc(size), 2 * size));
    }
    return block;
}

// The alternate stack has 1 kB beyond the kernel's own frame, and the return address is rubbish.
NATIVE(void, abortInATightSpot) {
    for (int i = 0; i < 2; i++) {
        pthread_create(&(pthread_t){0}, NULL, resize_for_ever, NULL);
    }
    while (rounds < 1000) {
        usleep(1000);
    }
    char *pages = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages, 4096, PROT_NONE);
    sigaltstack(&(stack_t){.ss_sp = pages + 4096, .ss_size = (size_t)sysconf(_SC_MINSIGSTKSZ) + 1024}, NULL);
    __asm__ volatile("and $-16, %%rsp; push %0; jmp *%1" ::"r"(0xDEADDEADDEADDEAD), "r"(abort));
}
