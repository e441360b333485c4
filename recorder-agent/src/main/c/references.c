// Looks at the reference that a release names, which may be stale: a local one from an earlier call, or a deleted one.
// HotSpot often survives that, so nothing here follows a reference before it is known to be good.
#include "hooks.h"

// ZGC on JDK 17 keeps marks in the bits above these, and may change them while an array is held.
#define ADDRESS_BITS ((UINT64_C(1) << 42) - 1)

enum { MAX_ARRAY_HEADER = 24, LOOKS = 3 };

// HotSpot's local reference is the address of a slot that holds the object's address. A stale slot holds anything.
static uint64_t address_in(jobject local) {
    return __atomic_load_n((uintptr_t *)local, __ATOMIC_RELAXED);
}

// A collection may move the object between the two reads, so a difference must show every time.
static bool holds_same_address(JNIEnv *env, jobject local, jweak known) {
    bool same = false;
    for (int look = 0; look < LOOKS && !same; look++) {
        jobject fresh = real.NewLocalRef(env, known);
        same = fresh != NULL && ((address_in(fresh) ^ address_in(local)) & ADDRESS_BITS) == 0;
        real.DeleteLocalRef(env, fresh);
    }
    return same;
}

Match reference_match_critical(JNIEnv *env, jobject reference, const void *elements) {
    jobjectRefType type = real.GetObjectRefType(env, reference);
    if (type == JNIInvalidRefType) {
        return reference == NULL ? ANOTHER_OBJECT : STALE;
    }
    // The array is still held, so it has not moved, and no other has its address.
    if (type == JNILocalRefType) {
        uint64_t header = ((uintptr_t)elements - address_in(reference)) & ADDRESS_BITS;
        return header > 0 && header <= MAX_ARRAY_HEADER ? SAME_OBJECT : ANOTHER_OBJECT;
    }
    if (real.IsSameObject(env, reference, NULL) || jvm_array_type(env, reference) == UNKNOWN_TYPE) {
        return ANOTHER_OBJECT;
    }
    void *named = real.GetPrimitiveArrayCritical(env, reference, NULL);
    real.ReleasePrimitiveArrayCritical(env, reference, named, JNI_ABORT);
    return named == elements ? SAME_OBJECT : ANOTHER_OBJECT;
}

Match reference_match(JNIEnv *env, const Hold *hold, jobject reference) {
    if (hold->object == NULL) {
        return SAME_OBJECT;
    }
    if (hold->hold_type == HOLD_CRITICAL_ARRAY) {
        return hold->object == reference ? SAME_OBJECT : reference_match_critical(env, reference, hold->real);
    }
    // -Xcheck:jni ends the JVM at a stale reference itself, and would complain of these questions.
    jobjectRefType type = settings.jvm_checks ? JNIGlobalRefType : real.GetObjectRefType(env, reference);
    if (type == JNIInvalidRefType) {
        return reference == NULL ? ANOTHER_OBJECT : STALE;
    }
    bool same = type == JNILocalRefType ? holds_same_address(env, reference, hold->object)
                                        : real.IsSameObject(env, reference, hold->object);
    return same ? SAME_OBJECT : ANOTHER_OBJECT;
}
