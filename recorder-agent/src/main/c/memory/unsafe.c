// To learn the JVM's own functions, Unsafe is made to register its natives again while RegisterNatives is hooked.
#include "allocator.h"

#include <string.h>

static jlong (*real_allocate)(JNIEnv *, jobject, jlong);
static jlong (*real_reallocate)(JNIEnv *, jobject, jlong, jlong);
static void (*real_free)(JNIEnv *, jobject, jlong);
static jint (*next_register)(JNIEnv *, jclass, const JNINativeMethod *, jint);
static JNIEnv *registering;
static bool wrapped;

// `old` is 0 for a new block. The JVM's own call of malloc must not count as well.
static jlong allocate(JNIEnv *env, jobject unsafe, jlong old, jlong size) {
    jlong fence = (jlong)sampling_fence((size_t)size, NULL);
    bool was_busy = begin_busy();
    jlong address =
        old == 0 ? real_allocate(env, unsafe, size + fence) : real_reallocate(env, unsafe, old, size + fence);
    end_busy(was_busy);
    if (sampling_is_due((size_t)size)) {
        sampling_offer((void *)address, (size_t)size, old == 0 ? 0 : (size_t)size, (size_t)fence, SORT_MALLOC, NULL);
    }
    return address;
}

static jlong wrap_allocate(JNIEnv *env, jobject unsafe, jlong size) {
    return allocate(env, unsafe, 0, size);
}

// With native memory tracking, the address that the JVM passes to free is not this one. So to hold a block back, the
// hook is told to skip that free, and leaves its hidden address in `freeing`.
static void wrap_free(JNIEnv *env, jobject unsafe, jlong address) {
    Block removed;
    Verdict verdict = blocks_may_hold((void *)address) ? frees_begin((void *)address, NULL, &removed) : FREE_IT;
    if (verdict == KEEP_IT) {
        return;
    }
    // The JVM may jump to free, which then looks like a second call from Java.
    bool was_busy = begin_busy();
    allocating.freeing = verdict == HOLD_IT_BACK ? (uintptr_t)address : 0;
    real_free(env, unsafe, address);
    void *base = allocating.freeing == (uintptr_t)address ? NULL : (void *)~allocating.freeing;
    allocating.freeing = 0;
    end_busy(was_busy);
    if (verdict == HOLD_IT_BACK) {
        frees_hold_back(&removed, base, NULL);
    }
}

static jlong wrap_reallocate(JNIEnv *env, jobject unsafe, jlong old, jlong size) {
    Resizing plan = frees_plan_resize((void *)old, (size_t)size, NULL);
    Block removed;
    bool was_sampled = plan.way == AS_USUAL && frees_begin_resize((void *)old, plan.way, NULL, &removed);
    // The JVM promises no address, so a block that could have stayed in place is moved too.
    jlong address = allocate(env, unsafe, plan.way == AS_USUAL ? old : 0, size);
    if (was_sampled) {
        frees_end_resize(&removed, (void *)address, (size_t)size, NULL);
    } else if (plan.way != AS_USUAL && address != 0) {
        memcpy((void *)address, (void *)old,
               plan.way == BY_HAND && plan.bytes < (size_t)size ? plan.bytes : (size_t)size);
        wrap_free(env, unsafe, old);
    }
    return address;
}

static jint register_wrappers(JNIEnv *env, jclass type, const JNINativeMethod *methods, jint count) {
    if (env != LOAD_RELAXED(registering)) {
        return next_register(env, type, methods, count);
    }
    JNINativeMethod wrappers[] = {{"freeMemory0", "(J)V", wrap_free},
                                  {"reallocateMemory0", "(JJ)J", wrap_reallocate},
                                  {"allocateMemory0", "(J)J", wrap_allocate}};
    void *const variables[] = {&real_free, &real_reallocate, &real_allocate};
    int found = 0;
    for (jint i = 0; i < count; i++) {
        for (int j = 0; j < 3; j++) {
            if (strcmp(methods[i].name, wrappers[j].name) == 0 &&
                strcmp(methods[i].signature, wrappers[j].signature) == 0) {
                *(void **)variables[j] = methods[i].fnPtr;
                found++;
            }
        }
    }
    wrapped = found == 3 && next_register(env, type, wrappers, 3) == JNI_OK;
    return JNI_OK;
}

bool unsafe_hook(JNIEnv *env) {
    jclass unsafe = real.FindClass(env, "jdk/internal/misc/Unsafe");
    jmethodID register_natives = unsafe == NULL ? NULL : real.GetStaticMethodID(env, unsafe, "registerNatives", "()V");
    jniNativeInterface *table;
    if (register_natives != NULL && (*jvmti)->GetJNIFunctionTable(jvmti, &table) == JVMTI_ERROR_NONE) {
        next_register = table->RegisterNatives;
        table->RegisterNatives = register_wrappers;
        if ((*jvmti)->SetJNIFunctionTable(jvmti, table) == JVMTI_ERROR_NONE) {
            STORE_RELAXED(registering, env);
            real.CallStaticVoidMethod(env, unsafe, register_natives);
            STORE_RELAXED(registering, NULL);
            table->RegisterNatives = next_register;
            (*jvmti)->SetJNIFunctionTable(jvmti, table);
        }
        (*jvmti)->Deallocate(jvmti, (unsigned char *)table);
    }
    real.ExceptionClear(env);
    return wrapped;
}
