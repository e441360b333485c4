#include "rules.h"

#include <string.h>

enum {
    KNOWN = 1,
    MAY_HAVE_EXCEPTION = 2, // JNI allows it while one is pending
    ONLY_READS = 4,         // JNI does not, but it runs no Java code and leaves the exception as it is
    IGNORES_CLASS = 8,      // HotSpot does not look at the class that it is given
    OF_FIELD = 16,
    OF_ARRAY = 32,
    DELETES_LOCAL = 64,
    DELETES_GLOBAL = 128,
    DELETES_WEAK = 256,
    TAKES_ANYTHING = 512,
    IS_STATIC = 1024,
};

// What `type` is for a function that takes an array of any type, or of any but references.
enum { ANY_ARRAY = 0xF0, ANY_PRIMITIVE_ARRAY };

// To ask the JVM about a reference or a field takes longer than most calls. So that is done for each caller's first
// calls, for each thread's, and then for some in each step of the clock.
enum { CALLERS_LOOKS = 256, THREADS_LOOKS = 100000, LOOKS_A_STEP = 400, STEP_NANOS = 10000000 };

// After so many faults of one caller, one in as many stands for them all.
enum { EXACT_FAULTS = 256 };

enum { DELETED_BITS = 12, WEAK_TAG = 1, GLOBAL_TAG = 2, LONGEST_NAME = 40 };

// Global and weak references that have been deleted lately. Newer JVMs may crash if they are asked about one.
static const void *deleted[1 << DELETED_BITS];

static const void **place_of(const void *reference) {
    return &deleted[(uint64_t)(uintptr_t)reference * 0x9E3779B97F4A7C15u >> (64 - DELETED_BITS)];
}

void rules_note_new(const void *reference) {
    if (LOAD_RELAXED(*place_of(reference)) == reference) {
        STORE_RELAXED(*place_of(reference), NULL);
    }
}

// Whether the name has one of these parts, each of which ends in a space. A ^ or a $ stands for the name's start or
// end.
static bool has(const char *name, const char *parts) {
    char whole[LONGEST_NAME + 3] = "^", part[LONGEST_NAME];
    strcat(strcat(whole, name), "$");
    for (size_t length; (length = strcspn(parts, " ")) > 0; parts += length + 1) {
        *((char *)memcpy(part, parts, length) + length) = 0;
        if (strstr(whole, part) != NULL) {
            return true;
        }
    }
    return false;
}

static uint8_t type_in(const char *name) {
    static const char *const types[] = {"Boolean ", "Byte ", "Char ", "Short ", "Int ", "Long ", "Float ", "Double "};
    for (uint8_t type = 0; type <= HOLD_DOUBLE; type++) {
        if (has(name, types[type])) {
            return type;
        }
    }
    return has(name, "Object ") ? OF_REFERENCES : has(name, "Primitive ") ? ANY_PRIMITIVE_ARRAY : ANY_ARRAY;
}

static uint16_t traits_of(JniFunction *function) {
    static const struct {
        uint16_t trait;
        const char *parts;
    } all[] = {
        {MAY_HAVE_EXCEPTION, "^Exception ^Delete LocalFrame$ ^MonitorExit "},
        {ONLY_READS,
         "^Is ^GetObjectClass ^GetObjectRefType Length$ ^GetDirectBuffer ^GetJavaVM ^GetVersion ^Ensure Ref$ "},
        {IGNORES_CLASS, "^CallStatic ^CallNonvirtual "},
        {OF_ARRAY, "ArrayRegion$ ArrayElement ArrayLength$ ArrayCritical$ "},
        {DELETES_LOCAL, "^DeleteLocalRef "},
        {DELETES_GLOBAL, "^DeleteGlobalRef "},
        {DELETES_WEAK, "^DeleteWeakGlobalRef "},
        {TAKES_ANYTHING, "^GetObjectRefType "},
        {IS_STATIC, "Static "},
    };
    uint16_t traits = LOAD_ACQUIRE(function->traits);
    if (traits == 0) {
        for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
            traits |= has(function->name, all[i].parts) ? all[i].trait : 0;
        }
        if (has(function->name, "Field$ ") && !has(function->name, "Reflected ")) {
            traits |= OF_FIELD | ONLY_READS | ((traits & IS_STATIC) != 0 ? IGNORES_CLASS : 0);
        }
        STORE_RELAXED(function->type, type_in(function->name));
        STORE_RELEASE(function->traits, traits |= KNOWN);
    }
    return traits;
}

// A call that is being checked.
typedef struct {
    JNIEnv *env;
    Thread *thread;
    Caller *caller;
    const JniFunction *function;
    uint16_t traits;
} Checked;

// Returns for how many faults this one stands, which may be none.
static int64_t weigh_fault(Caller *caller) {
    int64_t faults = __atomic_add_fetch(&caller->faults, 1, __ATOMIC_RELAXED);
    return faults <= EXACT_FAULTS || caller < callers + SHARED_CALLERS ? 1
           : faults % EXACT_FAULTS == 0                                ? EXACT_FAULTS
                                                                       : 0;
}

static void report(const Checked *call, Problem problem, uint8_t type) {
    int64_t count = weigh_fault(call->caller);
    if (count > 0) {
        jvm_note(call->thread,
                 (Fault){.problem = problem, .count = count, .function = call->function->name, .type = type});
        jvm_report_faults(call->env, call->thread, call->caller);
    }
}

static bool may_look_closely(const Checked *call) {
    Thread *thread = call->thread;
    if (LOAD_RELAXED(call->caller->looks) < CALLERS_LOOKS) {
        STORE_RELAXED(call->caller->looks, LOAD_RELAXED(call->caller->looks) + 1);
        return true;
    }
    if (thread->looks_left == 0 && now() >= thread->looks_due) {
        thread->looks_left = thread->looks_due == 0 ? THREADS_LOOKS : LOOKS_A_STEP;
        thread->looks_due = now() + STEP_NANOS;
    }
    return thread->looks_left > 0 && thread->looks_left-- > 0;
}

// Some JVMs mark a reference's sort in its low bits.
static jobjectRefType sort_of(JNIEnv *env, jobject reference) {
    uintptr_t tag = (uintptr_t)reference % 4;
    return tag == WEAK_TAG     ? JNIWeakGlobalRefType
           : tag == GLOBAL_TAG ? JNIGlobalRefType
                               : real.GetObjectRefType(env, reference);
}

// A local reference is the address of a slot, which is cleared as it is deleted, and may later link the free ones.
static bool is_deleted_local(jobject local) {
    uintptr_t slot = LOAD_RELAXED(*(const uintptr_t *)local);
    return slot == 0 || slot % 2 != 0;
}

typedef enum { GOOD, BAD, BETTER_LEFT_OUT } Judgement;

static Judgement check_reference(const Checked *call, jobject reference, bool is_ignored, bool closely) {
    uint16_t deletes = call->traits & (DELETES_LOCAL | DELETES_GLOBAL | DELETES_WEAK);
    jobjectRefType sort = JNIInvalidRefType;
    bool is_deleted = LOAD_RELAXED(*place_of(reference)) == reference;
    // Where a global reference has no mark, its memory may since have been given to local ones.
    if (is_deleted ? (uintptr_t)reference % 4 == 0 : closely) {
        sort = sort_of(call->env, reference);
        is_deleted = sort == JNILocalRefType ? is_deleted_local(reference) : is_deleted && sort == JNIInvalidRefType;
    }
    if (is_deleted || (closely && sort == JNIInvalidRefType)) {
        report(call,
               is_ignored     ? STALE_IGNORED_CLASS
               : !is_deleted  ? STALE_LOCAL
               : deletes != 0 ? DELETED_TWICE
                              : DELETED_REFERENCE,
               0);
        return is_deleted && deletes != 0 ? BETTER_LEFT_OUT : BAD;
    }
    uint16_t fitting = sort == JNILocalRefType    ? DELETES_LOCAL
                       : sort == JNIGlobalRefType ? DELETES_GLOBAL
                                                  : DELETES_WEAK;
    if (deletes != 0 && closely && deletes != fitting) {
        report(call, DELETED_AS_ANOTHER_SORT, (uint8_t)sort);
    } else if (deletes > DELETES_LOCAL) {
        STORE_RELAXED(*place_of(reference), (const void *)reference);
    }
    return GOOD;
}

static void report_type(const Checked *call, Problem problem, uint8_t found) {
    uint8_t wanted = call->function->type;
    bool fits = found <= HOLD_LONG && wanted <= HOLD_LONG && element_bytes[found] == element_bytes[wanted];
    report(call, fits ? OTHER_TYPE_OF_SAME_SIZE : problem, found);
}

static void check_array(const Checked *call, jobject array) {
    uint8_t wanted = call->function->type;
    if ((wanted == ANY_ARRAY || wanted == ANY_PRIMITIVE_ARRAY) || !jvm_is_array_of(call->env, array, wanted)) {
        uint8_t found = jvm_array_type(call->env, array);
        found = found == UNKNOWN_TYPE && jvm_is_array_of(call->env, array, OF_REFERENCES) ? OF_REFERENCES : found;
        if (wanted == ANY_ARRAY ? found == UNKNOWN_TYPE : wanted != ANY_PRIMITIVE_ARRAY || found > HOLD_DOUBLE) {
            report_type(call, OTHER_ARRAY_TYPE, found);
        }
    }
}

// A static field's id names its class. Another is only an offset, and means whatever lies there in this object.
static uint8_t type_of_field(const Checked *call, jobject object, jfieldID field) {
    static const char letters[] = "ZBCSIJFD";
    jclass type = (call->traits & IS_STATIC) != 0 ? jvm_some_class() : real.GetObjectClass(call->env, object);
    jboolean is_array = JNI_TRUE;
    char *signature = NULL;
    if ((*jvmti)->IsArrayClass(jvmti, type, &is_array) != JVMTI_ERROR_NONE) {
        return call->function->type;
    }
    if (is_array || (*jvmti)->GetFieldName(jvmti, type, field, NULL, &signature, NULL) != JVMTI_ERROR_NONE) {
        return UNKNOWN_TYPE;
    }
    const char *letter = strchr(letters, signature[0]);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return letter == NULL ? OF_REFERENCES : (uint8_t)(letter - letters);
}

// It has a frame of its own, since a stale reference may lead to the next free slot of the caller's.
static void check_field(const Checked *call, jobject object, jfieldID field) {
    if (real.PushLocalFrame(call->env, 1) == JNI_OK) {
        uint8_t found = type_of_field(call, object, field);
        real.PopLocalFrame(call->env, NULL);
        if (found != call->function->type) {
            report_type(call, OTHER_FIELD_TYPE, found);
        }
    }
}

static bool check_arguments(const Checked *call, const void *const arguments[3]) {
    bool closely = may_look_closely(call);
    int ignored = (call->traits & IGNORES_CLASS) == 0 ? -1 : (call->traits & IS_STATIC) != 0 ? 0 : 1;
    Judgement worst = GOOD;
    for (int i = 0; i < 3; i++) {
        if ((call->function->references >> i & 1) != 0 && arguments[i] != NULL) {
            Judgement judgement = check_reference(call, (jobject)arguments[i], i == ignored, closely);
            worst = judgement > worst ? judgement : worst;
        }
    }
    // A weak reference may have been cleared.
    if (closely && worst == GOOD && (call->traits & (OF_FIELD | OF_ARRAY)) != 0 &&
        !real.IsSameObject(call->env, (jobject)arguments[0], NULL)) {
        if ((call->traits & OF_ARRAY) != 0) {
            check_array(call, (jobject)arguments[0]);
        } else if (arguments[1] != NULL) {
            check_field(call, (jobject)arguments[0], (jfieldID)arguments[1]);
        }
    }
    return worst != BETTER_LEFT_OUT;
}

// -Xcheck:jni makes these checks itself, and would complain of the questions. So it would inside a critical section.
bool rules_check(JNIEnv *env, JniFunction *function, const void *a, const void *b, const void *c, const void *caller) {
    Checked call = {env, NULL, caller_of(caller), function, traits_of(function)};
    if (call.caller->in_jdk || call.caller->in_agent || settings.jvm_checks || (call.thread = thread_self()) == NULL ||
        call.thread->in_agent || thread_in_critical(call.thread)) {
        return true;
    }
    if (env != jvm_own_env()) {
        int64_t count = weigh_fault(call.caller);
        if (count > 0) {
            jvm_report_other_env(env, call.thread, call.caller, function->name, count);
        }
        return true;
    }
    if ((call.traits & MAY_HAVE_EXCEPTION) == 0 && real.ExceptionCheck(env)) {
        report(&call, (call.traits & ONLY_READS) != 0 ? READ_WITH_EXCEPTION_PENDING : EXCEPTION_PENDING, 0);
    }
    return function->references == 0 || (call.traits & TAKES_ANYTHING) != 0 ||
           check_arguments(&call, (const void *[]){a, b, c});
}
