// Counts array elements, string characters and references. Only those that are sampled enter the table; the rest are
// one number for each thread and kind.
#include "hooks.h"

static inline bool draw(Thread *thread, int shift) {
    thread->random = thread->random * 6364136223846793005u + 1442695040888963407u;
    return shift == 0 || thread->random >> (64 - shift) == 0;
}

static void add_guard(JNIEnv *env, Hold *hold, Caller *caller, jarray array) {
    int64_t bytes = (int64_t)real.GetArrayLength(env, array) * element_bytes[hold->hold_type];
    hold->guard = bytes <= settings.max_guard ? guard_within_budget(caller, hold->real, (size_t)bytes, false) : NULL;
    if (hold->guard != NULL) {
        hold->guard->type = hold->hold_type;
        hold->pointer = guard_elements(hold->guard);
    }
    // HotSpot gives one pointer for all empty arrays, so without a guard it does not tell which was meant.
    hold->object = bytes > 0 || hold->guard != NULL ? real.NewWeakGlobalRef(env, array) : NULL;
}

static const void *sample(JNIEnv *env, Thread *thread, HoldType hold_type, jobject object, const void *pointer,
                          Caller *caller, int shift) {
    Hold *hold = hold_new();
    if (hold == NULL) {
        STORE_RELAXED(thread->unsampled[kind_of(hold_type)], thread->unsampled[kind_of(hold_type)] + 1);
        return pointer;
    }
    *hold = (Hold){.pointer = pointer, .real = (void *)pointer, .since = now(), .hold_type = hold_type, .shift = shift};
    hold->site = jvm_take_site(env, thread, kind_of(hold_type), caller, shift);
    if (settings.checking && kind_of(hold_type) == KIND_ELEMENTS) {
        add_guard(env, hold, caller, object);
    } else if (settings.checking && kind_of(hold_type) == KIND_CHARS) {
        hold->object = real.NewWeakGlobalRef(env, object);
    }
    pointer = hold->pointer;
    holds_add(hold);
    return pointer;
}

// Another agent keeps references for its own ends, and makes them in callbacks in which no Java code should run.
static inline bool is_trusted(const Caller *caller, HoldType hold_type) {
    return caller->in_jdk || (caller->in_agent && kind_of(hold_type) > KIND_CHARS);
}

static inline const void *got(JNIEnv *env, HoldType hold_type, jobject object, const void *pointer, const void *address,
                              const char *function) {
    Caller *caller = caller_of(address);
    Thread *thread = pointer == NULL || is_trusted(caller, hold_type) ? NULL : thread_self();
    if (thread == NULL) {
        return pointer;
    }
    HoldKind kind = kind_of(hold_type);
    int shift = LOAD_RELAXED(caller->shift);
    jvm_note_call(thread, function, address);
    STORE_RELAXED(thread->taken[kind], thread->taken[kind] + 1);
    if (__builtin_expect(draw(thread, shift), 0)) {
        return sample(env, thread, hold_type, object, pointer, caller, shift);
    }
    STORE_RELAXED(thread->unsampled[kind], thread->unsampled[kind] + 1);
    return pointer;
}

// The hold leaves the table before the JVM frees its pointer, which another thread may be given at once.
static bool release_held(JNIEnv *env, Thread *thread, HoldType hold_type, jobject object, const void *pointer,
                         jint mode) {
    Hold *hold = holds_take(pointer, NULL, false);
    if (hold == NULL) {
        return false;
    }
    if (settings.checking && thread != NULL) {
        release_checked(env, thread, hold, hold_type, object, mode);
        return true;
    }
    if (hold->guard != NULL && mode != JNI_ABORT) {
        guard_write_back(hold->guard, hold->real);
    }
    void *real_pointer = hold->real;
    if (mode == JNI_COMMIT) {
        holds_add(hold);
    } else {
        if (hold->guard != NULL) {
            guard_release(hold->guard);
        }
        if (hold->object != NULL) {
            real.DeleteWeakGlobalRef(env, hold->object);
        }
        hold_free(hold);
    }
    release_real(env, hold_type, object, real_pointer, mode);
    return true;
}

static void report_unknown_pointer(JNIEnv *env, Thread *thread, HoldType hold_type, Caller *caller) {
    // The JVM makes references in ways that we do not see, so an unknown one proves nothing.
    if (kind_of(hold_type) <= KIND_CHARS && !settings.attached && !holds_overflowed() && !threads_overflowed()) {
        jvm_note(thread,
                 (Fault){.problem = OTHER_POINTER, .hold_type = hold_type, .function = release_name(hold_type)});
        jvm_report_faults(env, thread, caller);
    }
}

// Returns whether the release has been made.
static inline bool released(JNIEnv *env, HoldType hold_type, jobject object, const void *pointer, jint mode,
                            const void *address) {
    Caller *caller = caller_of(address);
    bool may_be_held = holds_may_have(pointer);
    if (pointer == NULL || (is_trusted(caller, hold_type) && !may_be_held)) {
        return false;
    }
    Thread *thread = thread_self();
    if (__builtin_expect(may_be_held, 0)) {
        bool was_inside = thread != NULL && thread_in_critical(thread);
        if (release_held(env, thread, hold_type, object, pointer, mode)) {
            if (was_inside) {
                jvm_note_call(thread, release_name(hold_type), address);
            }
            if (thread != NULL) {
                jvm_report_faults(env, thread, caller);
            }
            return true;
        }
    }
    if (thread != NULL && !is_trusted(caller, hold_type)) {
        STORE_RELAXED(thread->unsampled[kind_of(hold_type)],
                      thread->unsampled[kind_of(hold_type)] - (mode != JNI_COMMIT));
        if (settings.checking) {
            jvm_note_call(thread, release_name(hold_type), address);
            report_unknown_pointer(env, thread, hold_type, caller);
        }
    }
    return false;
}

#define CALLER __builtin_return_address(0)

#define ELEMENTS(Type, type, hold_type)                                                            \
    static type *JNICALL get_##type(JNIEnv *env, type##Array array, jboolean *is_copy) {           \
        RULES_CHECK(env, "Get" #Type "ArrayElements", array, CALLER);                              \
        const void *pointer = real.Get##Type##ArrayElements(env, array, is_copy);                  \
        return (type *)got(env, hold_type, array, pointer, CALLER, "Get" #Type "ArrayElements");   \
    }                                                                                              \
    static void JNICALL release_##type(JNIEnv *env, type##Array array, type *pointer, jint mode) { \
        if (!released(env, hold_type, array, pointer, mode, CALLER)) {                             \
            real.Release##Type##ArrayElements(env, array, pointer, mode);                          \
        }                                                                                          \
    }

#define CHARS(Name, type, hold_type)                                                                   \
    static const type *JNICALL get_##Name(JNIEnv *env, jstring string, jboolean *is_copy) {            \
        RULES_CHECK(env, "Get" #Name, string, CALLER);                                                 \
        return got(env, hold_type, string, real.Get##Name(env, string, is_copy), CALLER, "Get" #Name); \
    }                                                                                                  \
    static void JNICALL release_##Name(JNIEnv *env, jstring string, const type *pointer) {             \
        if (!released(env, hold_type, string, pointer, 0, CALLER)) {                                   \
            real.Release##Name(env, string, pointer);                                                  \
        }                                                                                              \
    }

#define REFERENCES(Name, hold_type)                                                  \
    static jobject JNICALL new_##Name(JNIEnv *env, jobject object) {                 \
        RULES_CHECK(env, "New" #Name, object, CALLER);                               \
        jobject reference = real.New##Name(env, object);                             \
        if (settings.checking) {                                                     \
            rules_note_new(reference);                                               \
        }                                                                            \
        return (jobject)got(env, hold_type, object, reference, CALLER, "New" #Name); \
    }                                                                                \
    static void JNICALL delete_##Name(JNIEnv *env, jobject reference) {              \
        if (RULES_CHECK(env, "Delete" #Name, reference, CALLER) &&                   \
            !released(env, hold_type, NULL, reference, 0, CALLER)) {                 \
            real.Delete##Name(env, reference);                                       \
        }                                                                            \
    }

#define EACH_ELEMENT_TYPE(X)           \
    X(Boolean, jboolean, HOLD_BOOLEAN) \
    X(Byte, jbyte, HOLD_BYTE)          \
    X(Char, jchar, HOLD_CHAR)          \
    X(Short, jshort, HOLD_SHORT)       \
    X(Int, jint, HOLD_INT)             \
    X(Long, jlong, HOLD_LONG)          \
    X(Float, jfloat, HOLD_FLOAT)       \
    X(Double, jdouble, HOLD_DOUBLE)

EACH_ELEMENT_TYPE(ELEMENTS)
CHARS(StringChars, jchar, HOLD_CHARS)
CHARS(StringUTFChars, char, HOLD_UTF_CHARS)
REFERENCES(GlobalRef, HOLD_GLOBAL_REF)
REFERENCES(WeakGlobalRef, HOLD_WEAK_REF)

#define HOOK_ELEMENTS(Type, type, hold_type)              \
    table->Release##Type##ArrayElements = release_##type; \
    table->Get##Type##ArrayElements = get_##type;

void pins_hook(struct JNINativeInterface_ *table) {
    EACH_ELEMENT_TYPE(HOOK_ELEMENTS)
    table->GetStringChars = get_StringChars;
    table->ReleaseStringChars = release_StringChars;
    table->GetStringUTFChars = get_StringUTFChars;
    table->ReleaseStringUTFChars = release_StringUTFChars;
    table->NewGlobalRef = new_GlobalRef;
    table->DeleteGlobalRef = delete_GlobalRef;
    table->NewWeakGlobalRef = new_WeakGlobalRef;
    table->DeleteWeakGlobalRef = delete_WeakGlobalRef;
}
