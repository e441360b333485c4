#include "locals.h"

#include "allocator.h"
#include "hotspot.h"

#include <errno.h>

typedef jint JNICALL Attach(JavaVM *, void **, void *);

static struct JNIInvokeInterface_ next, hooked;
static pthread_key_t at_end;

static uintptr_t own_address(void) {
    return made_up_address(OF_AN_ATTACHMENT, allocating.attachment);
}

// A library's own function for the thread's end may come after this one, and still detach it.
static void end_thread(void *unused UNUSED) {
    Block block;
    if (allocating.attachment != 0 && blocks_remove((const void *)own_address(), &block)) {
        block.fate = LOST;
        blocks_add(&block);
    }
}

static void record(const void *caller) {
    static uint32_t count;
    int error = errno;
    bool was_busy = begin_busy();
    allocating.attachment = __atomic_add_fetch(&count, 2, __ATOMIC_RELAXED) | 1;
    Block block = block_new(own_address(), 0, UNIT_WEIGHT, SORT_ATTACHED_THREAD);
    sampling_record(&block, caller);
    pthread_setspecific(at_end, &at_end);
    end_busy(was_busy);
    errno = error;
}

static jint attach_with(Attach *function, JavaVM *vm, void **env, void *arguments, const void *caller) {
    void *known;
    bool is_new = next.GetEnv(vm, &known, JNI_VERSION_1_2) == JNI_EDETACHED;
    jint result = function(vm, env, arguments);
    if (is_new && result == JNI_OK && LOAD_ACQUIRE(watch.on) && !range_holds(watch.jvm, (uintptr_t)caller)) {
        record(caller);
    }
    return result;
}

static jint JNICALL attach(JavaVM *vm, void **env, void *arguments) {
    return attach_with(next.AttachCurrentThread, vm, env, arguments, CALLER);
}

static jint JNICALL attach_as_daemon(JavaVM *vm, void **env, void *arguments) {
    return attach_with(next.AttachCurrentThreadAsDaemon, vm, env, arguments, CALLER);
}

// The JVM refuses to detach a thread that has Java frames.
static jint JNICALL detach(JavaVM *vm) {
    int error = errno;
    bool was_busy = begin_busy();
    JavaCall java;
    void *env;
    hotspot_java_call(&java);
    if (java.sp == 0) {
        locals_end_call(NO_JAVA_FRAME, LOAD_ACQUIRE(watch.on) && next.GetEnv(vm, &env, JNI_VERSION_1_2) == JNI_OK);
        blocks_discard(own_address());
        allocating.attachment = 0;
    }
    end_busy(was_busy);
    errno = error;
    return next.DetachCurrentThread(vm);
}

void attachments_start(JNIEnv *env) {
    JavaVM *vm;
    if (real.GetJavaVM(env, &vm) == JNI_OK && pthread_key_create(&at_end, end_thread) == 0) {
        hooked = next = **vm;
        hooked.AttachCurrentThread = attach;
        hooked.AttachCurrentThreadAsDaemon = attach_as_daemon;
        hooked.DetachCurrentThread = detach;
        cpu_publish_to_all_threads();
        STORE_RELEASE(*vm, &hooked);
    }
}
