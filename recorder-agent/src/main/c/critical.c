// Times critical sections. In production mode a get and its release touch only the thread's own record.
#include "hooks.h"

#include <stdlib.h>

// A section that is never released can be named only by a stack from its start. Those are rationed: in production
// mode to one a second for each caller, and in check mode to a first burst and then a few for each step of the clock.
enum { PRODUCTION_STACK_GAP = 1000000000, CHECK_STACK_BURST = 100000, CHECK_STACKS_A_STEP = 16 };

// Reading a thread's activity is too slow for every section, so a reading serves for this long. A section's active
// time can be too high by as much.
enum { ACTIVITY_GAP = 20000000 };

// How long the calling thread has worked or blocked since an earlier reading, as against waiting for a core.
static int64_t activity_since(const Activity *earlier) {
    Activity now = os_activity();
    int64_t worked = now.worked - earlier->worked;
    if (now.sleeps == earlier->sleeps || now.pause_mark != earlier->pause_mark) {
        return worked;
    }
    // The readings themselves are left out, so that a wait for a core during one cannot count as time blocked.
    int64_t passed = now.began - earlier->ended;
    if (now.waited_for_core < 0 || earlier->waited_for_core < 0) {
        return now.preemptions == earlier->preemptions ? passed : worked;
    }
    return passed - (now.waited_for_core - earlier->waited_for_core);
}

static void remember_stack(Thread *thread, CallerStats *stats, int64_t time) {
    int64_t taken = ++thread->stacks_taken;
    bool more = taken < CHECK_STACK_BURST || taken % CHECK_STACKS_A_STEP != 0;
    stats->stack_due = !settings.checking ? time + PRODUCTION_STACK_GAP : more ? 0 : time + 1;
    if (stats->caller->in_jdk) {
        stats->stack_due = INT64_MAX;
        return;
    }
    if (stats->stack == NULL) {
        __atomic_store_n(&stats->stack, calloc(1, sizeof(SectionStack)), __ATOMIC_RELEASE);
    }
    if (stats->stack != NULL) {
        (*jvmti)->GetStackTrace(jvmti, NULL, 0, MAX_FRAMES, stats->stack->frames, &stats->stack->depth);
    }
}

static void settle_foreign_releases(Thread *thread) {
    STORE_RELAXED(thread->depth, thread->depth - __atomic_exchange_n(&thread->released_elsewhere, 0, __ATOMIC_RELAXED));
    thread->checked = thread->depth > 0 ? thread->checked : 0;
}

// Called after the JVM's get, which may have waited for a collection.
static inline void enter(Thread *thread, const void *pointer, const void *address) {
    if (thread->depth > 0 && LOAD_RELAXED(thread->released_elsewhere) > 0) {
        settle_foreign_releases(thread);
    }
    if (thread->depth == 0) {
        CallerStats *stats = thread->stats->address == address ? thread->stats : thread_find_stats(thread, address);
        int64_t time = now();
        if (__builtin_expect(time >= stats->stack_due, 0)) {
            remember_stack(thread, stats, time);
            time = now();
        }
        if (__builtin_expect(time >= thread->activity_due, 0)) {
            thread->activity = os_activity();
            time = now();
            thread->activity_due = time + ACTIVITY_GAP;
        }
        STORE_RELAXED(thread->stats, stats);
        STORE_RELAXED(thread->pointer, pointer);
        STORE_RELAXED(thread->since, time);
    }
    thread->only_copies = false;
    STORE_RELEASE(thread->depth, thread->depth + 1);
}

SectionEnd critical_ending(JNIEnv *env, const Thread *thread, HoldType hold_type, jobject object,
                           const void *elements) {
    SectionEnd end = {thread->depth == 1 ? now() : 0, {UNKNOWN_TYPE, 0}, 0};
    if (__builtin_expect(thread->depth == 1 && end.time - thread->since >= LOAD_RELAXED(settings.report_from), 0)) {
        end.active = activity_since(&thread->activity);
        if (hold_type == HOLD_CRITICAL_STRING) {
            end.held = (Held){HOLD_CHARS, thread->string_length};
        } else if (!settings.jvm_checks && reference_match_critical(env, object, elements) == SAME_OBJECT) {
            end.held = jvm_describe_array(env, object);
        }
    }
    return end;
}

void critical_leave(JNIEnv *env, Thread *thread, HoldType hold_type, jobject object, SectionEnd end) {
    STORE_RELAXED(thread->depth, thread->depth - 1);
    if (thread->depth == 0) {
        CallerStats *stats = thread->stats;
        int64_t nanos = end.time - thread->since;
        STORE_RELAXED(stats->sections, stats->sections + 1);
        STORE_RELAXED(stats->nanos, stats->nanos + nanos);
        if (__builtin_expect(nanos >= LOAD_RELAXED(settings.report_from), 0) && !thread->only_copies) {
            // -Xcheck:jni allows no question inside a section, and has vouched for the reference by now.
            bool ask_now = settings.jvm_checks && hold_type == HOLD_CRITICAL_ARRAY && !real.ExceptionCheck(env);
            jvm_report_section(env, thread, ask_now ? jvm_describe_array(env, object) : end.held, nanos, end.active);
        }
    }
}

static Guard *guard_for(JNIEnv *env, const Thread *thread, Caller *caller, jarray array, const void *elements) {
    for (int i = 0; i < thread->checked; i++) {
        if (thread->holds[i]->real == elements) {
            Guard *same = thread->holds[i]->guard;
            if (same != NULL) {
                same->users++;
            }
            return same;
        }
    }
    // These two JNI calls are themselves inside a critical section. They are safe in HotSpot, since they allocate
    // nothing.
    uint8_t type = settings.jvm_checks || settings.max_guard < 0 ? UNKNOWN_TYPE : jvm_array_type(env, array);
    int64_t bytes = type == UNKNOWN_TYPE ? INT64_MAX : (int64_t)real.GetArrayLength(env, array) * element_bytes[type];
    Guard *guard = bytes <= settings.max_guard ? guard_within_budget(caller, elements, (size_t)bytes, true) : NULL;
    if (guard != NULL) {
        guard->type = type;
    }
    return guard;
}

static Hold *take_hold(Thread *thread) {
    Hold *spare = thread->spare;
    thread->spare = NULL;
    return spare != NULL ? spare : hold_new();
}

// The JDK's own code is trusted. Its zip streams pin on every call, and a copy for each would be very slow.
static const void *check_get(JNIEnv *env, Thread *thread, HoldType hold_type, jobject object, const void *pointer,
                             const void *address) {
    if (thread->depth > 0) {
        settle_foreign_releases(thread);
    }
    Caller *caller = caller_of(address);
    Hold *hold = thread->checked < MAX_NESTED && !caller->in_jdk ? take_hold(thread) : NULL;
    if (hold != NULL) {
        bool is_array = hold_type == HOLD_CRITICAL_ARRAY;
        Guard *guard = is_array ? guard_for(env, thread, caller, object, pointer) : NULL;
        *hold = (Hold){.pointer = guard != NULL ? guard_elements(guard) : pointer,
                       .real = (void *)pointer,
                       .guard = guard,
                       .owner = thread,
                       .object = settings.jvm_checks ? NULL
                                 : is_array          ? object
                                                     : real.NewWeakGlobalRef(env, object),
                       .hold_type = hold_type};
        pointer = hold->pointer;
        thread->holds[thread->checked++] = hold;
        holds_add(hold);
    }
    enter(thread, pointer, address);
    return pointer;
}

static __attribute__((noinline)) const void *get(JNIEnv *env, HoldType hold_type, jobject object, const void *pointer,
                                                 const void *address) {
    Thread *thread = thread_self();
    if (thread == NULL || pointer == NULL) {
        return pointer;
    }
    if (settings.checking) {
        return check_get(env, thread, hold_type, object, pointer, address);
    }
    enter(thread, pointer, address);
    return pointer;
}

// A virtual thread that holds an array across native calls may come back on another carrier.
static void credit_other_thread(const void *pointer) {
    for (Thread *other = threads_first(); other != NULL; other = other->next) {
        if (thread_in_critical(other) && LOAD_RELAXED(other->pointer) == pointer) {
            __atomic_add_fetch(&other->released_elsewhere, 1, __ATOMIC_RELAXED);
            return;
        }
    }
}

static inline void plain_release(JNIEnv *env, Thread *thread, HoldType hold_type, jobject object, const void *pointer,
                                 jint mode) {
    bool inside = thread != NULL && thread_in_critical(thread);
    SectionEnd end = inside ? critical_ending(env, thread, hold_type, object, pointer) : (SectionEnd){0};
    if (hold_type == HOLD_CRITICAL_ARRAY) {
        real.ReleasePrimitiveArrayCritical(env, object, (void *)pointer, mode);
    } else {
        real.ReleaseStringCritical(env, object, pointer);
    }
    if (inside) {
        critical_leave(env, thread, hold_type, object, end);
    } else {
        credit_other_thread(pointer);
    }
}

// HotSpot ignores the pointer here, so code that passes a moved one works. Its writes must not be lost in a guard.
static Hold *guess_hold(JNIEnv *env, Thread *thread, jobject object) {
    int best = thread->checked - 1;
    for (int i = 0; i < thread->checked; i++) {
        best = reference_match(env, thread->holds[i], object) == SAME_OBJECT ? i : best;
    }
    return holds_remove(thread->holds[best]) ? thread->holds[best] : NULL;
}

static void check_release(JNIEnv *env, Thread *thread, HoldType hold_type, jobject object, const void *pointer,
                          jint mode) {
    // If one of this thread's gets was not checked, a hold on the same array may well be another thread's.
    bool has_unchecked = thread->depth > thread->checked;
    Hold *hold = holds_may_have(pointer) ? holds_take(pointer, thread, has_unchecked) : NULL;
    if (hold == NULL && !has_unchecked && !settings.attached) {
        jvm_note(thread,
                 (Fault){.problem = OTHER_POINTER, .hold_type = hold_type, .function = release_name(hold_type)});
        hold = thread->checked > 0 ? guess_hold(env, thread, object) : NULL;
    }
    if (hold != NULL) {
        release_checked(env, thread, hold, hold_type, object, mode);
    } else {
        // A release without a get may crash the JVM, so that is told first.
        jvm_report_faults(env, thread, &callers[UNKNOWN_CALLER]);
        plain_release(env, thread, hold_type, object, pointer, mode);
    }
    jvm_report_faults(env, thread, thread->stats->caller != NULL ? thread->stats->caller : &callers[UNKNOWN_CALLER]);
}

static __attribute__((noinline)) void release(JNIEnv *env, HoldType hold_type, jobject object, const void *pointer,
                                              jint mode) {
    Thread *thread = thread_self();
    if (settings.checking && thread != NULL) {
        check_release(env, thread, hold_type, object, pointer, mode);
    } else if (hold_type == HOLD_CRITICAL_ARRAY && thread != NULL && thread_in_critical(thread) &&
               (thread->depth > 1 || (thread->since == now() && LOAD_RELAXED(settings.report_from) > 0))) {
        // An inner release, as the JDK's zip code makes for its output, or the end of a section too short to time.
        STORE_RELAXED(thread->stats->sections, thread->stats->sections + (thread->depth == 1));
        STORE_RELAXED(thread->depth, thread->depth - 1);
        real.ReleasePrimitiveArrayCritical(env, object, (void *)pointer, mode);
    } else {
        plain_release(env, thread, hold_type, object, pointer, mode);
    }
}

// Production mode's commonest case, with no call but the JVM's: an outermost get, by the same caller as last time.
static void *JNICALL get_array_quickly(JNIEnv *env, jarray array, jboolean *is_copy) {
    void *pointer = real.GetPrimitiveArrayCritical(env, array, is_copy);
    const void *address = __builtin_return_address(0);
    Thread *thread = this_thread;
    int64_t time = LOAD_RELAXED(ticker.time);
    if (__builtin_expect(thread == NULL || pointer == NULL || time == 0 || thread->depth != 0 ||
                             thread->stats->address != address || time >= thread->stats->stack_due ||
                             time >= thread->activity_due,
                         0)) {
        return (void *)get(env, HOLD_CRITICAL_ARRAY, array, pointer, address);
    }
    STORE_RELAXED(thread->pointer, pointer);
    STORE_RELAXED(thread->since, time);
    thread->only_copies = false;
    STORE_RELEASE(thread->depth, 1);
    return pointer;
}

// And its release, within the same tick.
static void JNICALL release_array_quickly(JNIEnv *env, jarray array, void *pointer, jint mode) {
    Thread *thread = this_thread;
    if (__builtin_expect(thread == NULL || thread->depth != 1 || LOAD_RELAXED(thread->released_elsewhere) != 0 ||
                             thread->since != LOAD_RELAXED(ticker.time) || LOAD_RELAXED(settings.report_from) == 0,
                         0)) {
        release(env, HOLD_CRITICAL_ARRAY, array, pointer, mode);
        return;
    }
    STORE_RELAXED(thread->depth, 0);
    STORE_RELAXED(thread->stats->sections, thread->stats->sections + 1);
    real.ReleasePrimitiveArrayCritical(env, array, pointer, mode);
}

static void *JNICALL get_array(JNIEnv *env, jarray array, jboolean *is_copy) {
    RULES_CHECK(env, "GetPrimitiveArrayCritical", array, __builtin_return_address(0));
    const void *pointer = real.GetPrimitiveArrayCritical(env, array, is_copy);
    return (void *)get(env, HOLD_CRITICAL_ARRAY, array, pointer, __builtin_return_address(0));
}

static const jchar *JNICALL get_string(JNIEnv *env, jstring string, jboolean *is_copy) {
    RULES_CHECK(env, "GetStringCritical", string, __builtin_return_address(0));
    Thread *thread = thread_self();
    if (thread != NULL && !thread_in_critical(thread)) {
        // Asked now, because the reference that the release names may be stale.
        thread->string_length = real.GetStringLength(env, string);
    }
    bool none_pinned = thread != NULL && (!thread_in_critical(thread) || thread->only_copies);
    jboolean unasked = JNI_FALSE;
    jboolean *copied = is_copy != NULL ? is_copy : &unasked;
    const void *pointer = real.GetStringCritical(env, string, copied);
    pointer = get(env, HOLD_CRITICAL_STRING, string, pointer, __builtin_return_address(0));
    if (none_pinned && pointer != NULL) {
        thread->only_copies = *copied;
    }
    return pointer;
}

static void JNICALL release_array(JNIEnv *env, jarray array, void *pointer, jint mode) {
    release(env, HOLD_CRITICAL_ARRAY, array, pointer, mode);
}

static void JNICALL release_string(JNIEnv *env, jstring string, const jchar *pointer) {
    release(env, HOLD_CRITICAL_STRING, string, pointer, 0);
}

void critical_hook(struct JNINativeInterface_ *table) {
    table->GetPrimitiveArrayCritical = settings.checking ? get_array : get_array_quickly;
    table->GetStringCritical = get_string;
    table->ReleasePrimitiveArrayCritical = settings.checking ? release_array : release_array_quickly;
    table->ReleaseStringCritical = release_string;
}
