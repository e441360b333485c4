// The native methods of io.nativescope.malloc.MallocHooks, which documents them.
#define _GNU_SOURCE
#include "../arrays.h"
#include "account.h"
#include "allocator.h"
#include "census.h"
#include "descriptors.h"
#include "gone.h"
#include "hotspot.h"
#include "java_heap.h"
#include "loads.h"
#include "locals.h"
#include "pool.h"
#include "quarantine.h"
#include "search.h"
#include "symbols.h"
#include "thunks.h"
#include "visits.h"

#include <stdio.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_io_nativescope_malloc_MallocHooks_##name

enum { MAX_TEXT = 32 << 10 };

static bool wraps_unsafe, counts_locals, has_thunks;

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

// A function that ends in a jump to one of JNI's has left no frame.
static void describe_own_stack(char *text, size_t size) {
    bool was_busy = begin_busy();
    JavaCall java;
    uintptr_t *return_slot;
    hotspot_java_call(&java);
    NativeStack *stack = native_stack_take(NULL, &java, &return_slot);
    symbols_describe(stack->depth == 0 && visit_function() != NULL ? visit_function() : stack, text, size);
    native_stack_leave(stack);
    end_busy(was_busy);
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
    has_thunks = watch.inspects && visits_start();
    jvm_describe_stacks_with(describe_own_stack);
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
    quarantine_tick();
    gone_tick();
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

NATIVE(jint, takeCensusOfLost)(JNIEnv *env UNUSED, jclass type UNUSED, jint era) {
    allocating.busy = true;
    jint rows = census_take_lost((uint16_t)era);
    allocating.busy = false;
    return rows;
}

NATIVE(void, dismiss)(JNIEnv *env UNUSED, jclass type UNUSED, jlong stack, jlong native_stack) {
    census_dismiss(stack, native_stack);
}

NATIVE(jboolean, mayHaveLost)(JNIEnv *env UNUSED, jclass type UNUSED, jint era) {
    return search_may_find_any((uint16_t)era);
}

NATIVE(jint, beginEra)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return visits_begin_era();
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

NATIVE(jboolean, inspects)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return watch.inspects;
}

NATIVE(jboolean, namesCalls)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return has_thunks && !thunks_were_left_out();
}

NATIVE(jboolean, leftOutFences)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return fences_were_left_out();
}

NATIVE(void, narrow)(JNIEnv *env UNUSED, jclass type UNUSED, jlong address, jlong size, jlong alignment) {
    fences_narrow((uintptr_t)address, (size_t)size, (size_t)alignment);
}

NATIVE(jlong, thunk)(JNIEnv *env UNUSED, jclass type UNUSED, jlong function) {
    return has_thunks ? (jlong)thunks_add((uintptr_t)function) : function;
}

NATIVE(void, sweep)(JNIEnv *env UNUSED, jclass type UNUSED, jboolean now) {
    allocating.busy = true;
    visits_sweep(now);
    allocating.busy = false;
}

NATIVE(jboolean, hasCalled)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return visits_have_begun();
}

NATIVE(jlongArray, fault)(JNIEnv *env, jclass type UNUSED, jlong previous) {
    const MemoryFault *next = previous == 0 ? faults_first() : ((const MemoryFault *)previous)->next;
    if (next == NULL) {
        return java_longs(env, NULL, 0);
    }
    bool by_cleaner = (next->culprit.java != NULL && next->culprit.java->in_buffer_cleaner) ||
                      (next->freed.java != NULL && next->freed.java->in_buffer_cleaner);
    int64_t fields[] = {(intptr_t)next,
                        next->problem,
                        next->moment,
                        (intptr_t)next->culprit.java,
                        (intptr_t)next->culprit.native,
                        (intptr_t)next->allocated.java,
                        (intptr_t)next->allocated.native,
                        (intptr_t)next->freed.java,
                        (intptr_t)next->freed.native,
                        next->size,
                        next->distance,
                        LOAD_RELAXED(next->count),
                        by_cleaner};
    return java_longs(env, fields, sizeof fields / sizeof *fields);
}

NATIVE(void, markRecorded)(JNIEnv *env UNUSED, jclass type UNUSED, jlong record) {
    STORE_RELEASE(((MemoryFault *)record)->recorded, true);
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
