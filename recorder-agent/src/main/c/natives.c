// The native methods of io.nativescope.jni.JniHooks, which documents them.
#include "arrays.h"
#include "hooks.h"

#include <stdlib.h>
#include <string.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_io_nativescope_jni_JniHooks_##name

// With -Xcheck:jni each get has a copy of its own.
static bool jvm_copies_critical_arrays(JNIEnv *env) {
    jarray array = real.NewByteArray(env, 1);
    void *first = real.GetPrimitiveArrayCritical(env, array, NULL);
    void *second = real.GetPrimitiveArrayCritical(env, array, NULL);
    real.ReleasePrimitiveArrayCritical(env, array, second, JNI_ABORT);
    real.ReleasePrimitiveArrayCritical(env, array, first, JNI_ABORT);
    return first != second;
}

// Takes a reference as any library would, and checks that it reaches the table. The counts are left as they were.
static bool sees_a_reference(JNIEnv *env, jobject object) {
    Thread *thread = thread_self();
    if (thread == NULL) {
        return false;
    }
    thread->in_agent = true;
    jobject reference = (*env)->NewGlobalRef(env, object);
    bool seen = holds_may_have(reference);
    (*env)->DeleteGlobalRef(env, reference);
    STORE_RELAXED(thread->taken[KIND_GLOBAL_REF], thread->taken[KIND_GLOBAL_REF] - seen);
    thread->in_agent = false;
    return seen;
}

NATIVE(jboolean, install)
(JNIEnv *env, jclass type UNUSED, jclass upcalls, jstring jdk, jboolean checking, jboolean attached, jlong max_guard,
 jlong max_memory, jlong report_from) {
    JavaVM *vm;
    jniNativeInterface *table;
    if ((*env)->GetJavaVM(env, &vm) != JNI_OK || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK ||
        (*jvmti)->GetJNIFunctionTable(jvmti, &table) != JVMTI_ERROR_NONE) {
        return false;
    }
    // A newer JVM's table is longer than our header's, so it is changed in place and only its known part is copied.
    memcpy(&real, table, KNOWN_TABLE_BYTES);
    jvmtiCapabilities lines = {.can_get_source_file_name = 1, .can_get_line_numbers = 1};
    (*jvmti)->AddCapabilities(jvmti, &lines);

    const char *folder = real.GetStringUTFChars(env, jdk, NULL);
    if (folder == NULL) {
        return false;
    }
    callers_set_jdk(folder);
    os_start();
    real.ReleaseStringUTFChars(env, jdk, folder);
    holds_set_limit(max_memory);
    settings = (Settings){checking, attached, jvm_copies_critical_arrays(env), max_guard, report_from};

    pins_hook(table);
    critical_hook(table);
    calls_hook(table, real.GetVersion(env));
    bool installed = jvm_connect(env, upcalls) && (*jvmti)->SetJNIFunctionTable(jvmti, table) == JVMTI_ERROR_NONE;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)table);
    return installed && sees_a_reference(env, upcalls);
}

NATIVE(void, reportFrom)(JNIEnv *env UNUSED, jclass type UNUSED, jlong nanos) {
    STORE_RELAXED(settings.report_from, nanos);
}

NATIVE(void, guardUpTo)(JNIEnv *env UNUSED, jclass type UNUSED, jlong bytes) {
    STORE_RELAXED(settings.max_guard, bytes);
}

NATIVE(void, setShift)(JNIEnv *env UNUSED, jclass type UNUSED, jint caller, jint shift) {
    STORE_RELAXED(callers[caller].shift, (uint8_t)shift);
}

NATIVE(jbyteArray, describe)(JNIEnv *env, jclass type UNUSED, jint caller, jboolean as_exported) {
    char text[1024];
    caller_describe(&callers[caller], as_exported, text, sizeof text);
    return java_bytes(env, text);
}

NATIVE(jboolean, overflowed)(JNIEnv *env UNUSED, jclass type UNUSED) {
    return holds_overflowed() || threads_overflowed();
}

NATIVE(jlongArray, totals)(JNIEnv *env, jclass type UNUSED, jint kind) {
    int64_t totals[] = {0, holds_live(kind), 0};
    for (Thread *thread = threads_first(); thread != NULL; thread = thread->next) {
        totals[0] += LOAD_RELAXED(thread->taken[kind]);
        totals[2] += LOAD_RELAXED(thread->unsampled[kind]);
    }
    return java_longs(env, totals, 3);
}

typedef struct {
    int64_t *rows;
    const jint *sites;
    size_t site_count;
    int64_t time;
    int64_t min_age;
} HoldCounts;

static int compare_ids(const void *left, const void *right) {
    jint a = *(const jint *)left, b = *(const jint *)right;
    return (a > b) - (a < b);
}

static void count_hold(const Hold *hold, void *context) {
    const HoldCounts *counts = context;
    int64_t age = counts->time - hold->since;
    if (age >= counts->min_age) {
        const jint *site = bsearch(&(jint){hold->site}, counts->sites, counts->site_count, sizeof *site, compare_ids);
        int64_t *row = &counts->rows[site == NULL ? 0 : 3 * (site - counts->sites + 1)];
        row[0]++;
        row[1] += INT64_C(1) << hold->shift;
        row[2] = age > row[2] ? age : row[2];
    }
}

NATIVE(jlongArray, countBySite)(JNIEnv *env, jclass type UNUSED, jint kind, jintArray ids, jlong min_age) {
    size_t site_count = (size_t)real.GetArrayLength(env, ids), count = 3 * (site_count + 1);
    jint *sites = real.GetIntArrayElements(env, ids, NULL);
    if (sites == NULL) {
        return NULL;
    }
    HoldCounts counts = {calloc(count, sizeof(int64_t)), sites, site_count, now(), min_age};
    if (counts.rows != NULL) {
        holds_each(kind, count_hold, &counts);
    }
    real.ReleaseIntArrayElements(env, ids, sites, JNI_ABORT);
    jlongArray rows = java_longs(env, counts.rows, counts.rows == NULL ? 0 : count);
    free(counts.rows);
    return rows;
}

NATIVE(jlongArray, sections)(JNIEnv *env, jclass type UNUSED) {
    size_t caller_count = callers_count();
    int64_t *totals = calloc(caller_count, 2 * sizeof(int64_t));
    if (totals != NULL) {
        threads_sum_sections(totals, caller_count);
    }
    jlongArray array = java_longs(env, totals, totals == NULL ? 0 : 2 * caller_count);
    free(totals);
    return array;
}

NATIVE(jlongArray, unguarded)(JNIEnv *env, jclass type UNUSED) {
    int64_t figures[] = {0, 0};
    for (int64_t slot = 0, most = 0; slot < (int64_t)callers_count(); slot++) {
        int64_t gets = LOAD_RELAXED(callers[slot].unguarded);
        figures[0] += gets;
        figures[1] = gets > most ? slot : figures[1];
        most = gets > most ? gets : most;
    }
    return java_longs(env, figures, 2);
}

NATIVE(jlongArray, held)(JNIEnv *env, jclass type UNUSED) {
    enum { MAX_ROWS = 256 };
    int64_t rows[4 * MAX_ROWS];
    size_t count = 0;
    for (Thread *thread = threads_first(); thread != NULL && count < 4 * MAX_ROWS; thread = thread->next) {
        int64_t time = now();
        if (thread_in_critical(thread)) {
            int64_t since = LOAD_RELAXED(thread->since);
            rows[count++] = (intptr_t)thread;
            rows[count++] = LOAD_RELAXED(LOAD_RELAXED(thread->stats)->caller) - callers;
            rows[count++] = since;
            rows[count++] = stuck_time(thread, time - since);
        }
    }
    return java_longs(env, rows, count);
}

NATIVE(jbyteArray, heldStack)(JNIEnv *env, jclass type UNUSED, jlong thread) {
    char text[16384];
    stuck_stack(env, (const Thread *)(intptr_t)thread, text, sizeof text);
    return java_bytes(env, text);
}

NATIVE(void, markRecorded)(JNIEnv *env UNUSED, jclass type UNUSED, jlong thread, jlong since) {
    STORE_RELAXED(((Thread *)(intptr_t)thread)->reported_since, since);
}

NATIVE(void, watch)(JNIEnv *env, jclass type UNUSED, jlong nanos) {
    stuck_watch(env, nanos);
}
