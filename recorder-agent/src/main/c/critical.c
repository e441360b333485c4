// Times critical sections. In production mode a get and its release touch only the thread's own record.
#include "budget.h"
#include "hooks.h"
#include "references.h"

#include <stdlib.h>

// A section that is never released can be named only by a stack from its start. Those are rationed: in production
// mode to one a second for each caller, and in check mode to a first burst and then a few for each step of the clock.
enum { PRODUCTION_STACK_GAP = 1000000000, CHECK_STACK_BURST = 100000, CHECK_STACKS_A_STEP = 16 };

static void remember_stack(Thread *thread, Share *share, int64_t time) {
    int64_t taken = ++thread->stacks_taken;
    bool more = taken < CHECK_STACK_BURST || taken % CHECK_STACKS_A_STEP != 0;
    share->stack_due = !settings.checking ? time + PRODUCTION_STACK_GAP : more ? 0 : time + 1;
    if (share->caller->in_jdk) {
        share->stack_due = INT64_MAX;
        return;
    }
    if (share->stack == NULL) {
        __atomic_store_n(&share->stack, calloc(1, sizeof(JavaStack)), __ATOMIC_RELEASE);
    }
    if (share->stack != NULL) {
        (*jvmti)->GetStackTrace(jvmti, NULL, 0, MAX_FRAMES, share->stack->frames, &share->stack->depth);
    }
}

static void settle_foreign_releases(Thread *thread) {
    POKE(thread->depth, thread->depth - __atomic_exchange_n(&thread->released_elsewhere, 0, __ATOMIC_RELAXED));
    thread->checked = thread->depth > 0 ? thread->checked : 0;
}

// Called after the JVM's get, which may have waited for a collection.
static inline void enter(Thread *thread, const void *pointer, const void *address) {
    if (thread->depth > 0 && PEEK(thread->released_elsewhere) > 0) {
        settle_foreign_releases(thread);
    }
    if (thread->depth == 0) {
        Share *share = thread->share->address == address ? thread->share : thread_find_share(thread, address);
        int64_t time = now();
        if (__builtin_expect(time >= share->stack_due, 0)) {
            remember_stack(thread, share, time);
            time = now();
        }
        POKE(thread->share, share);
        POKE(thread->pointer, pointer);
        POKE(thread->since, time);
    }
    POKE(thread->depth, thread->depth + 1);
}

SectionEnd critical_ending(JNIEnv *env, const Thread *thread, Sort sort, jobject object, const void *elements) {
    SectionEnd end = {thread->depth == 1 ? now() : 0, {UNKNOWN_TYPE, 0}};
    if (__builtin_expect(thread->depth == 1 && end.time - thread->since >= PEEK(settings.tell_from), 0)) {
        if (sort == SORT_CRITICAL_STRING) {
            end.held = (Held){SORT_CHARS, thread->string_length};
        } else if (!settings.jvm_checks && reference_match_critical(env, object, elements) == SAME_OBJECT) {
            end.held = jvm_describe_array(env, object);
        }
    }
    return end;
}

void critical_leave(JNIEnv *env, Thread *thread, Sort sort, jobject object, SectionEnd end) {
    POKE(thread->depth, thread->depth - 1);
    if (thread->depth == 0) {
        Share *share = thread->share;
        int64_t nanos = end.time - thread->since;
        POKE(share->sections, share->sections + 1);
        POKE(share->nanos, share->nanos + nanos);
        if (__builtin_expect(nanos >= PEEK(settings.tell_from), 0)) {
            // -Xcheck:jni allows no question inside a section, and has vouched for the reference by now.
            bool ask_now = settings.jvm_checks && sort == SORT_CRITICAL_ARRAY && !real.ExceptionCheck(env);
            jvm_tell_section(env, thread, ask_now ? jvm_describe_array(env, object) : end.held, nanos);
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
    // These two calls break the rule that we police. They are safe in HotSpot, since they allocate nothing.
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

// The JDK's own code is trusted. Its zip streams pin on every call, and copying for them is ruinous.
static const void *check_get(JNIEnv *env, Thread *thread, Sort sort, jobject object, const void *pointer,
                             const void *address) {
    if (thread->depth > 0) {
        settle_foreign_releases(thread);
    }
    Caller *caller = caller_of(address);
    Hold *hold = thread->checked < MAX_NESTED && !caller->in_jdk ? take_hold(thread) : NULL;
    if (hold != NULL) {
        bool is_array = sort == SORT_CRITICAL_ARRAY;
        Guard *guard = is_array ? guard_for(env, thread, caller, object, pointer) : NULL;
        *hold = (Hold){.pointer = guard != NULL ? guard_elements(guard) : pointer,
                       .real = (void *)pointer,
                       .guard = guard,
                       .owner = thread,
                       .object = settings.jvm_checks ? NULL
                                 : is_array          ? object
                                                     : real.NewWeakGlobalRef(env, object),
                       .sort = sort};
        pointer = hold->pointer;
        thread->holds[thread->checked++] = hold;
        holds_add(hold);
    }
    enter(thread, pointer, address);
    return pointer;
}

static __attribute__((noinline)) const void *get(JNIEnv *env, Sort sort, jobject object, const void *pointer,
                                                 const void *address) {
    Thread *thread = thread_self();
    if (thread == NULL || pointer == NULL) {
        return pointer;
    }
    if (settings.checking) {
        return check_get(env, thread, sort, object, pointer, address);
    }
    enter(thread, pointer, address);
    return pointer;
}

// A virtual thread that holds an array across native calls may come back on another carrier.
static void credit_other_thread(const void *pointer) {
    for (Thread *other = threads_first(); other != NULL; other = other->next) {
        if (thread_in_critical(other) && PEEK(other->pointer) == pointer) {
            __atomic_add_fetch(&other->released_elsewhere, 1, __ATOMIC_RELAXED);
            return;
        }
    }
}

static inline void plain_release(JNIEnv *env, Thread *thread, Sort sort, jobject object, const void *pointer,
                                 jint mode) {
    bool inside = thread != NULL && thread_in_critical(thread);
    SectionEnd end = inside ? critical_ending(env, thread, sort, object, pointer) : (SectionEnd){0};
    if (sort == SORT_CRITICAL_ARRAY) {
        real.ReleasePrimitiveArrayCritical(env, object, (void *)pointer, mode);
    } else {
        real.ReleaseStringCritical(env, object, pointer);
    }
    if (inside) {
        critical_leave(env, thread, sort, object, end);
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

static void check_release(JNIEnv *env, Thread *thread, Sort sort, jobject object, const void *pointer, jint mode) {
    // If one of this thread's gets was not checked, a hold on the same array may well be another thread's.
    bool has_unchecked = thread->depth > thread->checked;
    Hold *hold = holds_may_have(pointer) ? holds_take(pointer, thread, has_unchecked) : NULL;
    if (hold == NULL && !has_unchecked && !settings.attached) {
        jvm_note(thread, (Fault){.problem = OTHER_POINTER, .sort = sort, .function = release_name(sort)});
        hold = thread->checked > 0 ? guess_hold(env, thread, object) : NULL;
    }
    if (hold != NULL) {
        release_checked(env, thread, hold, sort, object, mode);
    } else {
        // A release without a get may crash the JVM, so that is told first.
        jvm_tell_faults(env, thread, &callers[CALLER_SLOTS]);
        plain_release(env, thread, sort, object, pointer, mode);
    }
    jvm_tell_faults(env, thread, thread->share->caller != NULL ? thread->share->caller : &callers[CALLER_SLOTS]);
}

static __attribute__((noinline)) void release(JNIEnv *env, Sort sort, jobject object, const void *pointer, jint mode) {
    Thread *thread = thread_self();
    if (settings.checking && thread != NULL) {
        check_release(env, thread, sort, object, pointer, mode);
    } else {
        plain_release(env, thread, sort, object, pointer, mode);
    }
}

// Production mode's commonest case, with no call but the JVM's: an outermost get, by the same caller as last time.
static void *JNICALL get_array_quickly(JNIEnv *env, jarray array, jboolean *is_copy) {
    void *pointer = real.GetPrimitiveArrayCritical(env, array, is_copy);
    const void *address = __builtin_return_address(0);
    Thread *thread = this_thread;
    int64_t time = PEEK(ticker.time);
    if (__builtin_expect(thread == NULL || pointer == NULL || time == 0 || thread->depth != 0 ||
                             thread->share->address != address || time >= thread->share->stack_due,
                         0)) {
        return (void *)get(env, SORT_CRITICAL_ARRAY, array, pointer, address);
    }
    POKE(thread->pointer, pointer);
    POKE(thread->since, time);
    POKE(thread->depth, 1);
    return pointer;
}

// And its release, within the same tick.
static void JNICALL release_array_quickly(JNIEnv *env, jarray array, void *pointer, jint mode) {
    Thread *thread = this_thread;
    if (__builtin_expect(thread == NULL || thread->depth != 1 || PEEK(thread->released_elsewhere) != 0 ||
                             thread->since != PEEK(ticker.time) || PEEK(settings.tell_from) == 0,
                         0)) {
        release(env, SORT_CRITICAL_ARRAY, array, pointer, mode);
        return;
    }
    POKE(thread->depth, 0);
    POKE(thread->share->sections, thread->share->sections + 1);
    real.ReleasePrimitiveArrayCritical(env, array, pointer, mode);
}

static void *JNICALL get_array(JNIEnv *env, jarray array, jboolean *is_copy) {
    const void *pointer = real.GetPrimitiveArrayCritical(env, array, is_copy);
    return (void *)get(env, SORT_CRITICAL_ARRAY, array, pointer, __builtin_return_address(0));
}

static const jchar *JNICALL get_string(JNIEnv *env, jstring string, jboolean *is_copy) {
    Thread *thread = thread_self();
    if (thread != NULL && !thread_in_critical(thread)) {
        // Asked now, because the reference that the release names may be stale.
        thread->string_length = real.GetStringLength(env, string);
    }
    const void *pointer = real.GetStringCritical(env, string, is_copy);
    return get(env, SORT_CRITICAL_STRING, string, pointer, __builtin_return_address(0));
}

static void JNICALL release_array(JNIEnv *env, jarray array, void *pointer, jint mode) {
    release(env, SORT_CRITICAL_ARRAY, array, pointer, mode);
}

static void JNICALL release_string(JNIEnv *env, jstring string, const jchar *pointer) {
    release(env, SORT_CRITICAL_STRING, string, pointer, 0);
}

void critical_hook(struct JNINativeInterface_ *table) {
    table->GetPrimitiveArrayCritical = settings.checking ? get_array : get_array_quickly;
    table->GetStringCritical = get_string;
    table->ReleasePrimitiveArrayCritical = settings.checking ? release_array : release_array_quickly;
    table->ReleaseStringCritical = release_string;
}
