// Check mode's side of a release: does it match the get, and did native code stay inside the array?
#include "hooks.h"

static const char *const release_names[] = {
    "ReleaseBooleanArrayElements",
    "ReleaseByteArrayElements",
    "ReleaseCharArrayElements",
    "ReleaseShortArrayElements",
    "ReleaseIntArrayElements",
    "ReleaseLongArrayElements",
    "ReleaseFloatArrayElements",
    "ReleaseDoubleArrayElements",
    "ReleaseStringChars",
    "ReleaseStringUTFChars",
    "DeleteGlobalRef",
    "DeleteWeakGlobalRef",
    "ReleasePrimitiveArrayCritical",
    "ReleaseStringCritical",
};

const char *release_name(HoldType hold_type) {
    return release_names[hold_type];
}

void release_real(JNIEnv *env, HoldType hold_type, jobject object, const void *pointer, jint mode) {
    void *elements = (void *)pointer;
    switch (hold_type) {
    // clang-format off
    case HOLD_BOOLEAN:         real.ReleaseBooleanArrayElements(env, object, elements, mode); break;
    case HOLD_BYTE:            real.ReleaseByteArrayElements(env, object, elements, mode); break;
    case HOLD_CHAR:            real.ReleaseCharArrayElements(env, object, elements, mode); break;
    case HOLD_SHORT:           real.ReleaseShortArrayElements(env, object, elements, mode); break;
    case HOLD_INT:             real.ReleaseIntArrayElements(env, object, elements, mode); break;
    case HOLD_LONG:            real.ReleaseLongArrayElements(env, object, elements, mode); break;
    case HOLD_FLOAT:           real.ReleaseFloatArrayElements(env, object, elements, mode); break;
    case HOLD_DOUBLE:          real.ReleaseDoubleArrayElements(env, object, elements, mode); break;
    case HOLD_CHARS:           real.ReleaseStringChars(env, object, elements); break;
    case HOLD_UTF_CHARS:       real.ReleaseStringUTFChars(env, object, elements); break;
    case HOLD_GLOBAL_REF:      real.DeleteGlobalRef(env, elements); break;
    case HOLD_WEAK_REF:        real.DeleteWeakGlobalRef(env, elements); break;
    case HOLD_CRITICAL_ARRAY:  real.ReleasePrimitiveArrayCritical(env, object, elements, mode); break;
    case HOLD_CRITICAL_STRING: real.ReleaseStringCritical(env, object, elements); break;
        // clang-format on
    }
}

static void inspect(Thread *thread, const Hold *hold) {
    Damage damage = guard_inspect(hold->guard);
    Fault fault = {.hold_type = hold->hold_type, .type = hold->guard->type, .bytes = (int64_t)hold->guard->bytes};
    if (damage.before > 0) {
        fault.problem = WROTE_BEFORE;
        fault.reach = (int64_t)damage.before;
        jvm_note(thread, fault);
    }
    if (damage.after > 0) {
        fault.problem = WROTE_AFTER;
        fault.reach = (int64_t)damage.after;
        jvm_note(thread, fault);
    }
}

static void forget(Thread *thread, const Hold *hold) {
    for (int i = 0; i < thread->checked; i++) {
        if (thread->holds[i] == hold) {
            thread->holds[i] = thread->holds[--thread->checked];
            return;
        }
    }
}

// Frees what was kept of a hold that has ended.
static void retire(JNIEnv *env, Thread *thread, Hold *hold) {
    forget(thread, hold);
    if (hold->guard != NULL) {
        guard_release(hold->guard);
    }
    if (hold->object != NULL && hold->hold_type != HOLD_CRITICAL_ARRAY) {
        real.DeleteWeakGlobalRef(env, hold->object);
    }
    if (kind_of(hold->hold_type) == KIND_CRITICAL && thread->spare == NULL) {
        thread->spare = hold;
    } else {
        hold_free(hold);
    }
}

void release_checked(JNIEnv *env, Thread *thread, Hold *hold, HoldType hold_type, jobject object, jint mode) {
    // Unguarded empty arrays of all types share one pointer, so this hold may be another's.
    bool anonymous = kind_of(hold->hold_type) == KIND_ELEMENTS && hold->object == NULL;
    HoldType taken = anonymous && kind_of(hold_type) == KIND_ELEMENTS ? hold_type : hold->hold_type;
    bool critical = kind_of(taken) == KIND_CRITICAL;
    bool foreign = critical && hold->owner != thread;
    SectionEnd end = critical && !foreign ? critical_ending(env, thread, taken, object, hold->real) : (SectionEnd){0};

    Match match = reference_match(env, hold, object);
    if (hold_type != taken || match != SAME_OBJECT || foreign) {
        Problem problem = hold_type != taken        ? WRONG_FUNCTION
                          : match == STALE          ? STALE_REFERENCE
                          : match == ANOTHER_OBJECT ? OTHER_OBJECT
                                                    : OTHER_THREAD;
        jvm_note(thread, (Fault){.problem = problem, .hold_type = taken, .function = release_name(hold_type)});
    }
    // A stale reference often still leads to the right array, and the program then counts on its writes.
    jobject meant = match == STALE && taken != HOLD_CRITICAL_ARRAY ? real.NewLocalRef(env, hold->object) : NULL;
    // Copying back into another array, of another length, would corrupt the heap before we could tell anyone.
    mode = match != SAME_OBJECT && meant == NULL && !critical ? JNI_ABORT : mode;

    // HotSpot does not copy a critical array, so writes to it stay whatever the mode, and any release is the last.
    if (hold->guard != NULL) {
        inspect(thread, hold);
        if (critical || mode != JNI_ABORT) {
            guard_write_back(hold->guard, hold->real);
        }
    }
    release_real(env, taken, meant != NULL ? meant : object, hold->real, mode);
    if (meant != NULL) {
        real.DeleteLocalRef(env, meant);
    }

    if (foreign) {
        // The owner still lists the hold and its guard, so they stay allocated.
        __atomic_add_fetch(&hold->owner->released_elsewhere, 1, __ATOMIC_RELAXED);
    } else if (kind_of(taken) == KIND_ELEMENTS && mode == JNI_COMMIT) {
        holds_add(hold);
    } else {
        retire(env, thread, hold);
        if (critical) {
            critical_leave(env, thread, taken, object, end);
        }
    }
}
