// To learn the JVM's own functions, Unsafe is made to register its natives again while RegisterNatives is hooked.
#include "allocator.h"

#include <string.h>

static jlong (*real_allocate)(JNIEnv *, jobject, jlong);
static jlong (*real_reallocate)(JNIEnv *, jobject, jlong, jlong);
static void (*real_free)(JNIEnv *, jobject, jlong);
static jint (*next_register)(JNIEnv *, jclass, const JNINativeMethod *, jint);
static JNIEnv *registering;
static bool wrapped;

// The JVM's own call of malloc must not count as well.
static jlong offer(jlong address, jlong size, jlong filled, bool was_busy) {
    end_busy(was_busy);
    if (sampling_is_due((size_t)size)) {
        sampling_offer((void *)address, (size_t)size, (size_t)filled, SORT_MALLOC, NULL);
    }
    return address;
}

static jlong wrap_allocate(JNIEnv *env, jobject unsafe, jlong size) {
    bool was_busy = begin_busy();
    return offer(real_allocate(env, unsafe, size), size, 0, was_busy);
}

static jlong wrap_reallocate(JNIEnv *env, jobject unsafe, jlong old, jlong size) {
    if (blocks_may_hold((void *)old)) {
        allocator_forget((void *)old, NULL);
    }
    bool was_busy = begin_busy();
    return offer(real_reallocate(env, unsafe, old, size), size, size, was_busy);
}

// With native memory tracking, the address that the JVM passes to free is not this one.
static void wrap_free(JNIEnv *env, jobject unsafe, jlong address) {
    if (blocks_may_hold((void *)address)) {
        allocator_forget((void *)address, NULL);
    }
    // The JVM may jump to free, which then looks like a second call from Java.
    bool was_busy = begin_busy();
    real_free(env, unsafe, address);
    end_busy(was_busy);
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
