// The native methods of io.nativescope.malloc.MallocHooks, which documents them.
#define _GNU_SOURCE
#include "../arrays.h"
#include "account.h"
#include "allocator.h"
#include "census.h"
#include "descriptors.h"
#include "hotspot.h"
#include "java_heap.h"
#include "loads.h"
#include "locals.h"
#include "pool.h"
#include "search.h"
#include "symbols.h"

#include <stdio.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_io_nativescope_malloc_MallocHooks_##name

enum { MAX_TEXT = 32 << 10 };

static bool wraps_unsafe, counts_locals;

// Nothing would read its tables.
static void stop_in_child(void) {
    STORE_RELAXED(watch.on, false);
}

// The JVM's calls are redirected like any library's, and a block of this size is always sampled.
static bool sees_a_block(void) {
    unsigned char *block = NULL;
    (*jvmti)->Allocate(jvmti, 2 << 20, &block);
    (*jvmti)->Deallocate(jvmti, block);
    return blocks_freed_bytes() > 0;
}

static const char *start(JNIEnv *env, int64_t max_memory, uintptr_t own_thread) {
    hotspot_start(env, own_thread);
    if (!libraries_start(hotspot_function(), max_memory / 4) || !pool_start(&block_pool, max_memory - max_memory / 4) ||
        !blocks_start() || pthread_atfork(NULL, NULL, stop_in_child) != 0) {
        return "there is no memory for its tables";
    }
    if (!allocator_prepare()) {
        return "the allocator is not in a shared library";
    }
    mmap_prepare();
    abort_prepare();
    descriptors_prepare();
    if (!loads_start()) {
        return "the system does not let the libraries' links to the allocator be changed";
    }
    wraps_unsafe = unsafe_hook(env);
    counts_locals = locals_start(env);
    attachments_start(env);
    account_start();
    frees_start();
    sampling_start();
    return sees_a_block() ? NULL
                          : "a block was tried, and the hooks did not see it. Another profiler may be watching malloc";
}

NATIVE(jbyteArray, install)(JNIEnv *env, jclass type UNUSED, jboolean exact, jlong max_memory, jlong own_thread) {
    watch.exact = exact;
    const char *obstacle = start(env, max_memory, (uintptr_t)own_thread);
    return java_bytes(env, obstacle == NULL ? "" : obstacle);
}

NATIVE(jboolean, takesJavaStacks)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return hotspot_has_frames() && cpu_can_divert_returns() && !LOAD_RELAXED(watch.refused_stack);
}

NATIVE(jboolean, wrapsUnsafe)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return wraps_unsafe;
}

NATIVE(jboolean, countsLocalReferences)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return counts_locals;
}

NATIVE(jlongArray, countDescriptors)(JNIEnv *env, jclass type UNUSED) {
    DescriptorCounts counts = descriptors_count();
    return java_longs(env, &counts, sizeof counts / sizeof(int64_t));
}

NATIVE(jlong, refusedDescriptors)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return descriptors_refused();
}

NATIVE(jboolean, overflowed)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return LOAD_RELAXED(watch.overflowed);
}

NATIVE(void, tick)(JNIEnv *env UNUSED, jclass type UNUSED) {
    sampling_tick();
}

NATIVE(void, watchNewLibraries)(JNIEnv *env UNUSED, jclass type UNUSED) {
    loads_catch_up();
}

NATIVE(void, keepSymbols)(JNIEnv *env, jclass type UNUSED, jstring path) {
    const char *text = real.GetStringUTFChars(env, path, NULL);
    if (text != NULL) {
        symbols_keep(text);
        real.ReleaseStringUTFChars(env, path, text);
    }
}

NATIVE(jbyteArray, searchForLostBlocks)(JNIEnv *env, jclass type UNUSED, jboolean swapping) {
    allocating.busy = true;
    const char *obstacle = search_for_lost_blocks(swapping);
    allocating.busy = false;
    return java_bytes(env, obstacle == NULL ? "" : obstacle);
}

NATIVE(jobjectArray, instancesOf)(JNIEnv *env, jclass type UNUSED, jclass wanted) {
    return java_heap_instances(env, wanted);
}

NATIVE(jint, takeCensus)(JNIEnv *env UNUSED, jclass type UNUSED, jboolean complete) {
    allocating.busy = true;
    jint rows = census_take(complete);
    allocating.busy = false;
    return rows;
}

NATIVE(jlongArray, censusRow)(JNIEnv *env, jclass type UNUSED, jint index) {
    CensusRow row = census_row(index);
    return java_longs(env, &row, sizeof row / sizeof(int64_t));
}

NATIVE(void, endCensus)(JNIEnv *env UNUSED, jclass type UNUSED) {
    census_end();
}

NATIVE(jlongArray, account)(JNIEnv *env, jclass type UNUSED) {
    Account account;
    allocating.busy = true;
    bool known = account_read(&account);
    allocating.busy = false;
    return java_longs(env, &account, known ? sizeof account / sizeof(int64_t) : 0);
}

NATIVE(jlongArray, wrongFree)(JNIEnv *env, jclass type UNUSED, jlong previous) {
    const WrongFree *next = previous == 0 ? frees_first_wrong() : ((const WrongFree *)previous)->next;
    if (next == NULL) {
        return java_longs(env, NULL, 0);
    }
    bool by_cleaner = (next->stack != NULL && next->stack->in_buffer_cleaner) ||
                      (next->first_free != NULL && next->first_free->in_buffer_cleaner);
    int64_t fields[] = {(intptr_t)next,
                        next->problem,
                        (intptr_t)next->native_stack,
                        (intptr_t)next->stack,
                        (intptr_t)next->allocated,
                        (intptr_t)next->first_free,
                        LOAD_RELAXED(next->count),
                        by_cleaner};
    return java_longs(env, fields, sizeof fields / sizeof *fields);
}

NATIVE(void, markRecorded)(JNIEnv *env UNUSED, jclass type UNUSED, jlong record) {
    __atomic_store_n(&((WrongFree *)record)->recorded, true, __ATOMIC_RELEASE);
}

NATIVE(jbyteArray, javaStack)(JNIEnv *env, jclass type UNUSED, jlong address, jint depth) {
    const JavaStack *stack = (const JavaStack *)address;
    char text[MAX_TEXT] = "";
    size_t used = 0;
    for (jint i = 0; i < stack->depth && i < depth && used + 1024 < sizeof text; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s", java_stack_line(stack, i));
    }
    return java_bytes(env, text);
}

NATIVE(jbyteArray, nativeStack)(JNIEnv *env, jclass type UNUSED, jlong native_stack) {
    char text[MAX_TEXT];
    symbols_describe((const NativeStack *)native_stack, text, sizeof text);
    return java_bytes(env, text);
}

NATIVE(jbyteArray, libraryName)(JNIEnv *env, jclass type UNUSED, jlong library) {
    return java_bytes(env, symbols_library_name(((const Library *)library)->path));
}
