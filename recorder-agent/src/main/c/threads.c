#include "threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

__thread Thread *this_thread;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static Thread *first;
static int count;
static bool overflowed;

// A thread that dies inside a critical section keeps its record, which is the evidence.
static void thread_end(void *record) {
    Thread *thread = record;
    this_thread = NULL;
    pthread_mutex_lock(&mutex);
    thread->in_use = thread_in_critical(thread);
    pthread_mutex_unlock(&mutex);
}

static void make_key(void) {
    pthread_key_create(&key, thread_end);
}

static Thread *add(void) {
    size_t size = (sizeof(Thread) + 63) / 64 * 64;
    Thread *thread = count < MAX_THREADS ? aligned_alloc(64, size) : NULL;
    if (thread != NULL) {
        memset(thread, 0, size);
        thread->random = (uintptr_t)thread | 1;
        thread->share = &thread->shares[0];
        thread->next = first;
        __atomic_store_n(&first, thread, __ATOMIC_RELEASE);
        count++;
    }
    return thread;
}

Thread *thread_start(void) {
    // A thread that was once refused must stay so, or it would release what it was never seen to take.
    static __thread bool refused __attribute__((tls_model("initial-exec")));
    if (refused) {
        return NULL;
    }
    pthread_once(&once, make_key);
    pthread_mutex_lock(&mutex);
    Thread *thread = first;
    while (thread != NULL && thread->in_use) {
        thread = thread->next;
    }
    thread = thread != NULL ? thread : add();
    if (thread != NULL) {
        thread->in_use = true;
        pthread_setspecific(key, thread);
    } else {
        refused = true;
        POKE(overflowed, true);
    }
    pthread_mutex_unlock(&mutex);
    return this_thread = thread;
}

Thread *threads_first(void) {
    return __atomic_load_n(&first, __ATOMIC_ACQUIRE);
}

bool threads_overflowed(void) {
    return PEEK(overflowed);
}

Share *thread_find_share(Thread *thread, const void *address) {
    for (int i = 0; i < SHARES; i++) {
        if (thread->shares[i].address == address) {
            return &thread->shares[i];
        }
    }
    Caller *caller = caller_of(address);
    Share *share = &thread->shares[thread->evictions++ % SHARES];
    if (share->caller != NULL) {
        __atomic_add_fetch(&share->caller->sections, share->sections, __ATOMIC_RELAXED);
        __atomic_add_fetch(&share->caller->section_nanos, share->nanos, __ATOMIC_RELAXED);
    }
    POKE(share->sections, 0);
    POKE(share->nanos, 0);
    POKE(share->caller, caller);
    share->address = address;
    // A thread with more callers than shares would otherwise take a stack for every section.
    share->stack_due = thread->evictions <= SHARES || share->stack_due == INT64_MAX ? 0 : share->stack_due;
    if (share->stack != NULL) {
        POKE(share->stack->depth, 0);
    }
    return share;
}

void threads_sum_sections(int64_t *totals) {
    for (size_t slot = 0; slot <= CALLER_SLOTS; slot++) {
        totals[2 * slot] += PEEK(callers[slot].sections);
        totals[2 * slot + 1] += PEEK(callers[slot].section_nanos);
    }
    for (Thread *thread = threads_first(); thread != NULL; thread = thread->next) {
        for (int i = 0; i < SHARES; i++) {
            const Caller *caller = PEEK(thread->shares[i].caller);
            if (caller != NULL) {
                totals[2 * (caller - callers)] += PEEK(thread->shares[i].sections);
                totals[2 * (caller - callers) + 1] += PEEK(thread->shares[i].nanos);
            }
        }
    }
}
