#include "jvm.h"

#include "arrays.h"

#include <errno.h>
#include <stdlib.h>

Settings settings;
Ticker ticker;
struct JNINativeInterface_ real;
jvmtiEnv *jvmti;

const uint8_t element_bytes[] = {1, 1, 2, 2, 4, 8, 4, 8};

// Java keeps only the native stack of a site's first fault, so a caller's later ones go without.
enum { MOST_NATIVE_STACKS = 64, NATIVE_STACK_BYTES = 32 << 10 };

static JavaVM *vm;
static StackDescriber *describe_stack;
static jclass java, array_of_references;
static jmethodID take_site, section_ended, found_fault;
static jclass array_classes[HOLD_DOUBLE + 1];

bool jvm_connect(JNIEnv *env, jclass upcalls) {
    for (int type = 0; type <= HOLD_DOUBLE; type++) {
        char name[] = {'[', "ZBCSIJFD"[type], 0};
        array_classes[type] = real.NewGlobalRef(env, real.FindClass(env, name));
    }
    java = real.NewGlobalRef(env, upcalls);
    array_of_references = real.NewGlobalRef(env, real.FindClass(env, "[Ljava/lang/Object;"));
    real.GetJavaVM(env, &vm);
    return (take_site = real.GetStaticMethodID(env, java, "takeSite", "(III)I")) != NULL &&
           (section_ended = real.GetStaticMethodID(env, java, "sectionEnded", "(IIIJJ)V")) != NULL &&
           (found_fault = real.GetStaticMethodID(env, java, "foundFault", "(IIIJLjava/lang/String;IJJ[B)V")) != NULL;
}

JNIEnv *jvm_own_env(void) {
    void *env;
    return (*vm)->GetEnv(vm, &env, JNI_VERSION_1_2) == JNI_OK ? env : NULL;
}

jclass jvm_some_class(void) {
    return java;
}

bool jvm_is_array_of(JNIEnv *env, jobject object, uint8_t type) {
    return real.IsInstanceOf(env, object, type == OF_REFERENCES ? array_of_references : array_classes[type]);
}

uint8_t jvm_array_type(JNIEnv *env, jobject array) {
    static const HoldType commonest_first[] = {HOLD_BYTE,  HOLD_LONG,  HOLD_INT,  HOLD_DOUBLE,
                                               HOLD_FLOAT, HOLD_SHORT, HOLD_CHAR, HOLD_BOOLEAN};
    for (int i = 0; i <= HOLD_DOUBLE; i++) {
        if (real.IsInstanceOf(env, array, array_classes[commonest_first[i]])) {
            return commonest_first[i];
        }
    }
    return UNKNOWN_TYPE;
}

Held jvm_describe_array(JNIEnv *env, jarray array) {
    uint8_t type = jvm_array_type(env, array);
    return (Held){type, type == UNKNOWN_TYPE ? 0 : real.GetArrayLength(env, array)};
}

// What a call into Java must leave as it found it.
typedef struct {
    jthrowable exception;
    int error;
} Saved;

// Many of JNI's functions survive another thread's JNIEnv, and a call of Java does not.
static bool may_call_java(const JNIEnv *env, const Thread *thread) {
    return !thread->in_agent && !thread_in_critical(thread) && env == jvm_own_env();
}

static Saved enter(JNIEnv *env, Thread *thread) {
    Saved saved = {.error = errno};
    thread->in_agent = true;
    saved.exception = real.ExceptionOccurred(env);
    if (saved.exception != NULL) {
        real.ExceptionClear(env);
    }
    return saved;
}

static void leave(JNIEnv *env, Thread *thread, Saved saved) {
    real.ExceptionClear(env);
    if (saved.exception != NULL) {
        real.Throw(env, saved.exception);
        real.DeleteLocalRef(env, saved.exception);
    }
    thread->in_agent = false;
    errno = saved.error;
}

int32_t jvm_take_site(JNIEnv *env, Thread *thread, HoldKind kind, const Caller *caller, int shift) {
    if (!may_call_java(env, thread)) {
        return -1;
    }
    Saved saved = enter(env, thread);
    jint site = real.CallStaticIntMethod(env, java, take_site, (jint)kind, (jint)(caller - callers), shift);
    site = real.ExceptionCheck(env) ? -1 : site;
    leave(env, thread, saved);
    return site;
}

void jvm_report_section(JNIEnv *env, Thread *thread, Held held, int64_t nanos, int64_t active) {
    // A section that saw a single tick was short, however late that tick came.
    bool late_tick = LOAD_RELAXED(ticker.time) != 0 && thread->since >= LOAD_RELAXED(ticker.previous);
    if (may_call_java(env, thread) && !(late_tick && nanos > 0 && LOAD_RELAXED(settings.report_from) > 0)) {
        Saved saved = enter(env, thread);
        real.CallStaticVoidMethod(env, java, section_ended, (jint)(thread->stats->caller - callers), (jint)held.type,
                                  held.length, nanos, active);
        leave(env, thread, saved);
    }
}

void jvm_note(Thread *thread, Fault fault) {
    fault.count += fault.count == 0;
    for (int i = 0; i < thread->pending_count; i++) {
        Fault *known = &thread->pending[i];
        if (known->problem == fault.problem && known->function == fault.function && known->type == fault.type) {
            known->count += fault.count;
            return;
        }
    }
    // When the list is full the last place goes to anything but one more forbidden call.
    if (thread->pending_count < MAX_PENDING || fault.problem != CALL_IN_CRITICAL) {
        thread->pending_count += thread->pending_count < MAX_PENDING;
        thread->pending[thread->pending_count - 1] = fault;
    }
}

void jvm_describe_stacks_with(StackDescriber *describe) {
    STORE_RELEASE(describe_stack, describe);
}

static jbyteArray native_stack(JNIEnv *env, Caller *caller) {
    StackDescriber *describe = LOAD_ACQUIRE(describe_stack);
    bool is_wanted =
        describe != NULL && __atomic_add_fetch(&caller->reports, 1, __ATOMIC_RELAXED) <= MOST_NATIVE_STACKS;
    char *text = is_wanted ? malloc(NATIVE_STACK_BYTES) : NULL;
    if (text != NULL) {
        describe(text, NATIVE_STACK_BYTES);
    }
    jbyteArray bytes = java_bytes(env, text == NULL ? "" : text);
    free(text);
    return bytes;
}

// It has a frame of its own, since a stale reference may lead to the next free slot of the caller's.
void jvm_report_faults(JNIEnv *env, Thread *thread, Caller *caller) {
    if (thread->pending_count == 0 || !may_call_java(env, thread) ||
        real.PushLocalFrame(env, 2 * MAX_PENDING) != JNI_OK) {
        return;
    }
    Saved saved = enter(env, thread);
    jbyteArray stack = native_stack(env, caller);
    for (int i = 0; i < thread->pending_count && stack != NULL; i++) {
        Fault fault = thread->pending[i];
        jstring function = real.NewStringUTF(env, fault.function == NULL ? "" : fault.function);
        if (function != NULL) {
            real.CallStaticVoidMethod(env, java, found_fault, (jint)fault.problem, (jint)fault.hold_type,
                                      (jint)(caller - callers), fault.count, function, (jint)fault.type, fault.bytes,
                                      fault.reach, stack);
        }
        real.ExceptionClear(env);
    }
    thread->pending_count = 0;
    leave(env, thread, saved);
    real.PopLocalFrame(env, NULL);
}

void jvm_report_other_env(const JNIEnv *other, Thread *thread, Caller *caller, const char *function, int64_t count) {
    int error = errno;
    JNIEnv *own = jvm_own_env(), *env = own;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_2, "nativescope-borrower", NULL};
    if (own != NULL || (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, &arguments) == JNI_OK) {
        jvm_note(thread, (Fault){.problem = OTHER_THREADS_ENV,
                                 .count = count,
                                 .function = function,
                                 .reach = own != NULL ? 0 : (intptr_t)other - (intptr_t)env});
        jvm_report_faults(env, thread, caller);
        if (own == NULL) {
            (*vm)->DetachCurrentThread(vm);
        }
    }
    errno = error;
}
