#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <jni.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <xmmintrin.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_OddPlaces_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

enum { PAGE = 4096, FIBER = 4 * PAGE, PAINT = 0xA7, LARGE = 100000 };

static void *volatile block;

static char *map(size_t size) {
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void map_and_split(void) {
    char *pages = mremap(map(64 * PAGE), 64 * PAGE, 96 * PAGE, MREMAP_MAYMOVE);
    munmap(pages + 8 * PAGE, PAGE);
    munmap(pages, 8 * PAGE);
    munmap(pages + 9 * PAGE, 87 * PAGE);
}

// Blocks of this size are nearly always sampled.
static void use_every_hook(void) {
    for (int i = 0; i < 20; i++) {
        block = realloc(malloc(LARGE), LARGE + PAGE);
        free(block);
        free(block = calloc(1, LARGE));
        free(block = posix_memalign((void **)&block, 64, LARGE) == 0 ? block : NULL);
        map_and_split();
    }
}

// Between two guard pages.
static char *new_stack(void) {
    char *stack = map(FIBER + 2 * PAGE) + PAGE;
    mprotect(stack - PAGE, PAGE, PROT_NONE);
    mprotect(stack + FIBER, PAGE, PROT_NONE);
    return memset(stack, PAINT, FIBER);
}

// The same calls from other places, whose stacks the agent has never walked.
__attribute__((noinline)) static void use_every_hook_afresh(void) {
    use_every_hook();
    __asm__ volatile("");
}

NATIVE(jint, stackUsedOnAFiber) {
    use_every_hook(); // binds the functions, which takes more stack than they do
    ucontext_t home, fiber;
    char *stack = new_stack();
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = FIBER};
    fiber.uc_link = &home;
    makecontext(&fiber, use_every_hook_afresh, 0);
    swapcontext(&home, &fiber);
    int unused = 0;
    while ((unsigned char)stack[unused] == PAINT) {
        unused++;
    }
    munmap(stack - PAGE, FIBER + 2 * PAGE);
    return FIBER - unused;
}

static ucontext_t resumer;

static void coroutine(void) {
    use_every_hook();
    setcontext(&resumer);
}

// Enters a coroutine as its libraries do: with any word for a return address, and any for a frame pointer.
static void run_coroutine(uintptr_t rubbish) {
    volatile int done = 0;
    char *volatile stack = new_stack();
    getcontext(&resumer);
    if (!done++) {
        __asm__ volatile("mov %0, %%rsp; push %1; mov %1, %%rbp; jmp *%2" ::"a"(stack + FIBER), "c"(rubbish),
                         "d"(coroutine));
    }
    munmap(stack - PAGE, FIBER + 2 * PAGE);
}

// Every address in the C library's qsort and its neighbours stands in once, and each has rules of its own for the walk.
NATIVE(void, runCoroutines) {
    uintptr_t gone = (uintptr_t)map(PAGE);
    munmap((void *)gone, PAGE);
    const uintptr_t markers[] = {0, 1, 0xDEADDEADDEADDEAD, UINTPTR_MAX, gone, (uintptr_t)&block};
    for (size_t i = 0; i < sizeof markers / sizeof *markers; i++) {
        run_coroutine(markers[i]);
    }
    for (int offset = -2000; offset < 2000; offset += 37) {
        run_coroutine((uintptr_t)qsort + (uintptr_t)offset);
    }
}

static atomic_int signals_handled;

static void on_signal(int number UNUSED) {
    int error = errno;
    munmap(map(64 * PAGE), 64 * PAGE);
    signals_handled++;
    errno = error;
}

static void *send_signals(void *target) {
    while (signals_handled < 3000) {
        pthread_kill(*(pthread_t *)target, SIGUSR1);
        munmap(map(64 * PAGE), 64 * PAGE);
    }
    return NULL;
}

// On one core a signal arrives only where the thread loses it, so the thread also raises some itself.
NATIVE(void, mapInSignalHandlers) {
    pthread_t self = pthread_self(), sender;
    signal(SIGUSR1, on_signal);
    pthread_create(&sender, NULL, send_signals, &self);
    for (int round = 0; signals_handled < 3000; round++) {
        map_and_split();
        free(block = malloc(LARGE));
        if (round % 32 == 0) {
            raise(SIGUSR1);
        }
    }
    pthread_join(sender, NULL);
}

static atomic_int listing;

static int wait_in_the_list(struct dl_phdr_info *library UNUSED, size_t size UNUSED, void *context UNUSED) {
    for (listing = 1; listing == 1;) {
        sched_yield();
    }
    return 1;
}

static void *list_libraries(void *unused) {
    dl_iterate_phdr(wait_in_the_list, NULL);
    return unused;
}

NATIVE(void, workUnderTheLoadersLock, jbyteArray array) {
    pthread_t lister;
    pthread_create(&lister, NULL, list_libraries, NULL);
    while (listing == 0) {
        sched_yield();
    }
    use_every_hook();
    (*env)->ReleasePrimitiveArrayCritical(env, array, (*env)->GetPrimitiveArrayCritical(env, array, NULL), 0);
    listing = 2;
    pthread_join(lister, NULL);
}

NATIVE(jint, flagsAndErrorAfterAllocating) {
    _MM_SET_EXCEPTION_STATE(0);
    errno = 0;
    use_every_hook();
    return (jint)_MM_GET_EXCEPTION_STATE() << 16 | errno;
}
