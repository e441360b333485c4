// What each thread keeps for itself, so that the common paths write nothing that another thread writes.
#pragma once

#include "callers.h"
#include "holds.h"

#include <jvmti.h>

enum { CALLERS_A_THREAD = 16, MAX_NESTED = 32, MAX_FRAMES = 32, MAX_PENDING = 4, MAX_THREADS = 16384 };

typedef struct {
    jint depth;
    jvmtiFrameInfo frames[MAX_FRAMES];
} SectionStack;

// One thread's counts for one caller's critical sections.
typedef struct {
    const void *address;
    Caller *caller;
    int64_t sections;
    int64_t nanos;
    int64_t stack_due;
    SectionStack *stack; // of a recent section, in case one is never released
} CallerStats;

// JniFaults.java has the same order.
typedef enum {
    WROTE_BEFORE,
    WROTE_AFTER,
    OTHER_OBJECT,
    OTHER_POINTER,
    WRONG_FUNCTION,
    OTHER_THREAD,
    STALE_REFERENCE,
    CALL_IN_CRITICAL,
    EXCEPTION_PENDING,
    READ_WITH_EXCEPTION_PENDING,
    OTHER_THREADS_ENV,
    STALE_LOCAL,
    STALE_IGNORED_CLASS,
    DELETED_REFERENCE,
    DELETED_TWICE,
    DELETED_AS_ANOTHER_SORT,
    OTHER_FIELD_TYPE,
    OTHER_ARRAY_TYPE,
    OTHER_TYPE_OF_SAME_SIZE,
} Problem;

typedef struct {
    Problem problem;
    HoldType hold_type;
    int64_t count;
    const char *function; // the JNI function that was called wrongly, or NULL
    uint8_t type;         // the array's or the field's. An overrun also has its size, and how far the writes reached.
    int64_t bytes;
    int64_t reach; // for another thread's JNIEnv, its distance from that of a thread that was attached to report it
} Fault;

// What `type` is for a field or an array that has references, and for what is no such field or array at all.
enum { OF_REFERENCES = 0xFE, UNKNOWN_TYPE = 0xFF };

typedef struct Thread {
    // The critical section, from the outermost get to the last release.
    int32_t depth;
    int32_t released_elsewhere;
    int64_t since;
    CallerStats *stats;
    const void *pointer;
    int64_t activity_due; // a section that begins from then on reads `activity` anew
    jsize string_length;  // if the section began with a string
    bool only_copies;     // whether all that the section holds is copies of strings, which hold up no collector
    Activity activity;

    uint64_t random;
    int64_t taken[HOLD_KINDS];
    int64_t unsampled[HOLD_KINDS]; // taken less given back; negative in a thread that releases for another
    bool in_agent;

    int64_t reported_since; // the section whose being stuck has been told
    int64_t stacks_taken;
    int32_t looks_left; // see rules.c
    int64_t looks_due;
    int32_t checked; // how many of the nested gets are in `holds`
    Hold *holds[MAX_NESTED];
    Hold *spare;           // the last section's, kept for the next
    int32_t pending_count; // faults wait here until the thread may call Java
    Fault pending[MAX_PENDING];

    CallerStats all_stats[CALLERS_A_THREAD];
    uint32_t evictions;
    bool in_use;
    struct Thread *next;
} Thread;

extern THREAD_LOCAL Thread *this_thread;

// Returns NULL past MAX_THREADS, and such a thread is not watched.
Thread *thread_start(void);

static inline Thread *thread_self(void) {
    return __builtin_expect(this_thread != NULL, 1) ? this_thread : thread_start();
}

// Records are reused and never freed, so the list can be walked at any time.
Thread *threads_first(void);

bool threads_overflowed(void);

// If it is, the section's other fields may be read.
static inline bool thread_in_critical(const Thread *thread) {
    return LOAD_ACQUIRE(thread->depth) > LOAD_RELAXED(thread->released_elsewhere);
}

CallerStats *thread_find_stats(Thread *thread, const void *address);

// Adds the first callers' sections and their nanoseconds to totals[2 * slot] and totals[2 * slot + 1].
void threads_sum_sections(int64_t *totals, size_t caller_count);
