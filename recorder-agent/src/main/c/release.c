// Check mode's side of a release: does it match the get, and did native code stay inside the array?
#include "guard.h"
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

const char *release_name(Sort sort) {
    return release_names[sort];
}

void release_real(JNIEnv *env, Sort sort, jobject object, const void *pointer, jint mode) {
    void *elements = (void *)pointer;
    switch (sort) {
    // clang-format off
    case SORT_BOOLEAN:         real.ReleaseBooleanArrayElements(env, object, elements, mode); break;
    case SORT_BYTE:            real.ReleaseByteArrayElements(env, object, elements, mode); break;
    case SORT_CHAR:            real.ReleaseCharArrayElements(env, object, elements, mode); break;
    case SORT_SHORT:           real.ReleaseShortArrayElements(env, object, elements, mode); break;
    case SORT_INT:             real.ReleaseIntArrayElements(env, object, elements, mode); break;
    case SORT_LONG:            real.ReleaseLongArrayElements(env, object, elements, mode); break;
    case SORT_FLOAT:           real.ReleaseFloatArrayElements(env, object, elements, mode); break;
    case SORT_DOUBLE:          real.ReleaseDoubleArrayElements(env, object, elements, mode); break;
    case SORT_CHARS:           real.ReleaseStringChars(env, object, elements); break;
    case SORT_UTF_CHARS:       real.ReleaseStringUTFChars(env, object, elements); break;
    case SORT_GLOBAL_REF:      real.DeleteGlobalRef(env, elements); break;
    case SORT_WEAK_REF:        real.DeleteWeakGlobalRef(env, elements); break;
    case SORT_CRITICAL_ARRAY:  real.ReleasePrimitiveArrayCritical(env, object, elements, mode); break;
    case SORT_CRITICAL_STRING: real.ReleaseStringCritical(env, object, elements); break;
        // clang-format on
    }
}

bool is_same_object(JNIEnv *env, const Hold *hold, jobject object) {
    if (hold->object == NULL) {
        return hold->identity == 0 || hold->identity == jvm_identity(object);
    }
    if (hold->object == object || real.IsSameObject(env, object, NULL) || jvm_array_type(env, object) == UNKNOWN_TYPE) {
        return hold->object == object;
    }
    // The array is still held, so it has not moved, and no other has its address.
    void *elements = real.GetPrimitiveArrayCritical(env, object, NULL);
    real.ReleasePrimitiveArrayCritical(env, object, elements, JNI_ABORT);
    return elements == hold->real;
}

static void inspect(Thread *thread, const Hold *hold) {
    Damage damage = guard_inspect(hold->guard);
    Fault fault = {.sort = hold->sort, .type = hold->guard->type, .bytes = (int64_t)hold->guard->bytes};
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

void release_checked(JNIEnv *env, Thread *thread, Hold *hold, Sort sort, jobject object, jint mode) {
    // Unguarded empty arrays of all types share one pointer, so this hold may be another's.
    bool anonymous = kind_of(hold->sort) == KIND_ELEMENTS && hold->guard == NULL && hold->identity == 0;
    Sort taken = anonymous && kind_of(sort) == KIND_ELEMENTS ? sort : hold->sort;
    bool critical = kind_of(taken) == KIND_CRITICAL;
    bool foreign = critical && hold->owner != thread;
    int64_t end = critical ? now() : 0;
    Fault mismatch = {.sort = taken, .function = release_name(sort)};

    bool other_object = !is_same_object(env, hold, object);
    if (sort != taken || other_object || foreign) {
        mismatch.problem = sort != taken ? OTHER_SORT : other_object ? OTHER_OBJECT : OTHER_THREAD;
        jvm_note(thread, mismatch);
    }
    // Copying back into another array, of another length, would corrupt the heap before we could tell anyone.
    mode = other_object && !critical ? JNI_ABORT : mode;

    // HotSpot does not copy a critical array, so writes to it stay whatever the mode, and any release is the last.
    if (hold->guard != NULL) {
        inspect(thread, hold);
        if (critical || mode != JNI_ABORT) {
            guard_write_back(hold->guard, hold->real);
        }
    }
    release_real(env, taken, object, hold->real, mode);

    if (foreign) {
        // The owner still lists the hold and its guard, so they stay allocated.
        __atomic_add_fetch(&hold->owner->released_elsewhere, 1, __ATOMIC_RELAXED);
    } else if (kind_of(taken) == KIND_ELEMENTS && mode == JNI_COMMIT) {
        holds_add(hold);
    } else {
        forget(thread, hold);
        if (hold->guard != NULL) {
            guard_release(hold->guard);
        }
        if (critical && thread->spare == NULL) {
            thread->spare = hold;
        } else {
            hold_free(hold);
        }
        if (critical) {
            critical_leave(env, thread, object, end);
        }
    }
}
