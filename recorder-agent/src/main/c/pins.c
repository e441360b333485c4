// Counts array elements, string characters and references. Only those that are sampled enter the table; the rest are
// one number for each thread and kind.
#include "budget.h"
#include "hooks.h"

static inline bool draw(Thread *thread, int shift) {
    thread->random = thread->random * 6364136223846793005u + 1442695040888963407u;
    return shift == 0 || thread->random >> (64 - shift) == 0;
}

static void add_guard(JNIEnv *env, Hold *hold, Caller *caller, jarray array) {
    int64_t bytes = (int64_t)real.GetArrayLength(env, array) * element_bytes[hold->sort];
    hold->guard = bytes <= settings.max_guard ? guard_within_budget(caller, hold->real, (size_t)bytes, false) : NULL;
    if (hold->guard != NULL) {
        hold->guard->type = hold->sort;
        hold->pointer = guard_elements(hold->guard);
    }
    // HotSpot gives one pointer for all empty arrays, so without a guard it does not tell which was meant.
    hold->object = bytes > 0 || hold->guard != NULL ? real.NewWeakGlobalRef(env, array) : NULL;
}

static const void *sample(JNIEnv *env, Thread *thread, Sort sort, jobject object, const void *pointer, Caller *caller,
                          int shift) {
    Hold *hold = hold_new();
    if (hold == NULL) {
        POKE(thread->unsampled[kind_of(sort)], thread->unsampled[kind_of(sort)] + 1);
        return pointer;
    }
    *hold = (Hold){.pointer = pointer, .real = (void *)pointer, .since = now(), .sort = sort, .shift = shift};
    hold->site = jvm_take_site(env, thread, kind_of(sort), caller, shift);
    if (settings.checking && kind_of(sort) == KIND_ELEMENTS) {
        add_guard(env, hold, caller, object);
    } else if (settings.checking && kind_of(sort) == KIND_CHARS) {
        hold->object = real.NewWeakGlobalRef(env, object);
    }
    pointer = hold->pointer;
    holds_add(hold);
    return pointer;
}

static inline const void *got(JNIEnv *env, Sort sort, jobject object, const void *pointer, const void *address,
                              const char *function) {
    Caller *caller = caller_of(address);
    Thread *thread = pointer == NULL || caller->in_jdk ? NULL : thread_self();
    if (thread == NULL) {
        return pointer;
    }
    Kind kind = kind_of(sort);
    int shift = PEEK(caller->shift);
    jvm_note_call(thread, function, address);
    POKE(thread->taken[kind], thread->taken[kind] + 1);
    if (__builtin_expect(draw(thread, shift), 0)) {
        return sample(env, thread, sort, object, pointer, caller, shift);
    }
    POKE(thread->unsampled[kind], thread->unsampled[kind] + 1);
    return pointer;
}

// The hold leaves the table before the JVM frees its pointer, which another thread may be given at once.
static bool release_held(JNIEnv *env, Thread *thread, Sort sort, jobject object, const void *pointer, jint mode) {
    Hold *hold = holds_take(pointer, NULL, false);
    if (hold == NULL) {
        return false;
    }
    if (settings.checking && thread != NULL) {
        release_checked(env, thread, hold, sort, object, mode);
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
    release_real(env, sort, object, real_pointer, mode);
    return true;
}

static void complain_of_stranger(JNIEnv *env, Thread *thread, Sort sort, const Caller *caller) {
    // The JVM makes references in ways that we do not see, so an unknown one proves nothing.
    if (kind_of(sort) <= KIND_CHARS && !settings.attached && !holds_overflowed() && !threads_overflowed()) {
        jvm_note(thread, (Fault){.problem = OTHER_POINTER, .sort = sort, .function = release_name(sort)});
        jvm_tell_faults(env, thread, caller);
    }
}

// Returns whether the release has been made.
static inline bool released(JNIEnv *env, Sort sort, jobject object, const void *pointer, jint mode,
                            const void *address) {
    const Caller *caller = caller_of(address);
    bool may_be_held = holds_may_have(pointer);
    if (pointer == NULL || (caller->in_jdk && !may_be_held)) {
        return false;
    }
    Thread *thread = thread_self();
    if (__builtin_expect(may_be_held, 0)) {
        bool was_inside = thread != NULL && thread_in_critical(thread);
        if (release_held(env, thread, sort, object, pointer, mode)) {
            if (was_inside) {
                jvm_note_call(thread, release_name(sort), address);
            }
            if (thread != NULL) {
                jvm_tell_faults(env, thread, caller);
            }
            return true;
        }
    }
    if (thread != NULL && !caller->in_jdk) {
        POKE(thread->unsampled[kind_of(sort)], thread->unsampled[kind_of(sort)] - (mode != JNI_COMMIT));
        if (settings.checking) {
            jvm_note_call(thread, release_name(sort), address);
            complain_of_stranger(env, thread, sort, caller);
        }
    }
    return false;
}

#define CALLER __builtin_return_address(0)

#define ELEMENTS(Type, type, sort)                                                                 \
    static type *JNICALL get_##type(JNIEnv *env, type##Array array, jboolean *is_copy) {           \
        const void *pointer = real.Get##Type##ArrayElements(env, array, is_copy);                  \
        return (type *)got(env, sort, array, pointer, CALLER, "Get" #Type "ArrayElements");        \
    }                                                                                              \
    static void JNICALL release_##type(JNIEnv *env, type##Array array, type *pointer, jint mode) { \
        if (!released(env, sort, array, pointer, mode, CALLER)) {                                  \
            real.Release##Type##ArrayElements(env, array, pointer, mode);                          \
        }                                                                                          \
    }

#define CHARS(Name, type, sort)                                                                   \
    static const type *JNICALL get_##Name(JNIEnv *env, jstring string, jboolean *is_copy) {       \
        return got(env, sort, string, real.Get##Name(env, string, is_copy), CALLER, "Get" #Name); \
    }                                                                                             \
    static void JNICALL release_##Name(JNIEnv *env, jstring string, const type *pointer) {        \
        if (!released(env, sort, string, pointer, 0, CALLER)) {                                   \
            real.Release##Name(env, string, pointer);                                             \
        }                                                                                         \
    }

#define REFERENCES(Name, sort)                                                                    \
    static jobject JNICALL new_##Name(JNIEnv *env, jobject object) {                              \
        return (jobject)got(env, sort, object, real.New##Name(env, object), CALLER, "New" #Name); \
    }                                                                                             \
    static void JNICALL delete_##Name(JNIEnv *env, jobject reference) {                           \
        if (!released(env, sort, NULL, reference, 0, CALLER)) {                                   \
            real.Delete##Name(env, reference);                                                    \
        }                                                                                         \
    }

#define EACH_ELEMENT_TYPE(X)           \
    X(Boolean, jboolean, SORT_BOOLEAN) \
    X(Byte, jbyte, SORT_BYTE)          \
    X(Char, jchar, SORT_CHAR)          \
    X(Short, jshort, SORT_SHORT)       \
    X(Int, jint, SORT_INT)             \
    X(Long, jlong, SORT_LONG)          \
    X(Float, jfloat, SORT_FLOAT)       \
    X(Double, jdouble, SORT_DOUBLE)

EACH_ELEMENT_TYPE(ELEMENTS)
CHARS(StringChars, jchar, SORT_CHARS)
CHARS(StringUTFChars, char, SORT_UTF_CHARS)
REFERENCES(GlobalRef, SORT_GLOBAL_REF)
REFERENCES(WeakGlobalRef, SORT_WEAK_REF)

#define HOOK_ELEMENTS(Type, type, sort)                   \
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
