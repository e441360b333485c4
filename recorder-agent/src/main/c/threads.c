#include "threads.h"

THREAD_LOCAL Thread *this_thread;

static Mutex mutex = MUTEX_INITIALIZER;
static Thread *first;
static int count;
static bool overflowed;

// A thread that dies inside a critical section keeps its record, which is the evidence.
static void thread_end(void *record) {
    Thread *thread = record;
    this_thread = NULL;
    os_lock(&mutex);
    thread->in_use = thread_in_critical(thread);
    os_unlock(&mutex);
}

static Thread *add(void) {
    Thread *thread = count < MAX_THREADS ? os_take_cache_lines(sizeof(Thread)) : NULL;
    if (thread != NULL) {
        thread->random = (uintptr_t)thread | 1;
        thread->stats = &thread->all_stats[0];
        thread->next = first;
        __atomic_store_n(&first, thread, __ATOMIC_RELEASE);
        count++;
    }
    return thread;
}

Thread *thread_start(void) {
    // A thread that was once refused must stay so, or it would release what it was never seen to take.
    static THREAD_LOCAL bool refused;
    if (refused) {
        return NULL;
    }

    os_lock(&mutex);
    Thread *thread = first;
    while (thread != NULL && thread->in_use) {
        thread = thread->next;
    }
    thread = thread != NULL ? thread : add();
    if (thread != NULL) {
        thread->in_use = true;
        os_at_thread_end(thread_end, thread);
    } else {
        refused = true;
        STORE_RELAXED(overflowed, true);
    }
    os_unlock(&mutex);
    return this_thread = thread;
}

Thread *threads_first(void) {
    return __atomic_load_n(&first, __ATOMIC_ACQUIRE);
}

bool threads_overflowed(void) {
    return LOAD_RELAXED(overflowed);
}

CallerStats *thread_find_stats(Thread *thread, const void *address) {
    for (int i = 0; i < CALLERS_A_THREAD; i++) {
        if (thread->all_stats[i].address == address) {
            return &thread->all_stats[i];
        }
    }
    Caller *caller = caller_of(address);
    CallerStats *stats = &thread->all_stats[thread->evictions++ % CALLERS_A_THREAD];
    if (stats->caller != NULL) {
        __atomic_add_fetch(&stats->caller->sections, stats->sections, __ATOMIC_RELAXED);
        __atomic_add_fetch(&stats->caller->section_nanos, stats->nanos, __ATOMIC_RELAXED);
    }
    STORE_RELAXED(stats->sections, 0);
    STORE_RELAXED(stats->nanos, 0);
    STORE_RELEASE(stats->caller, caller);
    stats->address = address;
    // A thread with more callers than it has room for would otherwise take a stack for every section.
    stats->stack_due = thread->evictions <= CALLERS_A_THREAD || stats->stack_due == INT64_MAX ? 0 : stats->stack_due;
    if (stats->stack != NULL) {
        STORE_RELAXED(stats->stack->depth, 0);
    }
    return stats;
}

void threads_sum_sections(int64_t *totals, size_t caller_count) {
    for (size_t slot = 0; slot < caller_count; slot++) {
        totals[2 * slot] += LOAD_RELAXED(callers[slot].sections);
        totals[2 * slot + 1] += LOAD_RELAXED(callers[slot].section_nanos);
    }
    for (Thread *thread = threads_first(); thread != NULL; thread = thread->next) {
        for (int i = 0; i < CALLERS_A_THREAD; i++) {
            const Caller *caller = LOAD_RELAXED(thread->all_stats[i].caller);
            if (caller != NULL && caller < callers + caller_count) {
                totals[2 * (caller - callers)] += LOAD_RELAXED(thread->all_stats[i].sections);
                totals[2 * (caller - callers) + 1] += LOAD_RELAXED(thread->all_stats[i].nanos);
            }
        }
    }
}
