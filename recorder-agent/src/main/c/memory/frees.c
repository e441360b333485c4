#include "frees.h"

#include "hotspot.h"
#include "pool.h"

#include <errno.h>
#include <unistd.h>

enum { FREED_BITS = 15, LOCKS = 64, PATIENCE_MILLIS = 5000 };

// A block that has been freed lately. A later one with the same hash takes its place.
typedef struct {
    uintptr_t hidden;
    const Stack *allocated;
    Call *free; // NULL if the call that allocated it also freed it
} Freed;

static Freed *freed;
static pthread_mutex_t locks[LOCKS];
static WrongFree *wrong_frees;

void frees_start(void) {
    for (size_t i = 0; i < LOCKS; i++) {
        pthread_mutex_init(&locks[i], NULL);
    }
    if (watch.exact && !settings.attached && watch.allocator.end == 0) {
        blocks_notice_every_free();
        __atomic_store_n(&freed, pages_take(sizeof *freed << FREED_BITS), __ATOMIC_RELEASE);
    }
}

static size_t place_of(const void *address) {
    return scatter((uintptr_t)address) >> (64 - FREED_BITS);
}

// Puts a record in the address's place, and returns the old one. A record without an address only replaces the
// address's own.
static Freed exchange(const void *address, Freed record) {
    size_t place = place_of(address);
    Freed old = {0};
    pthread_mutex_lock(&locks[place % LOCKS]);
    if (record.hidden != 0 || freed[place].hidden == ~(uintptr_t)address) {
        old = freed[place];
        freed[place].allocated = record.allocated;
        freed[place].free = record.free;
        STORE_RELAXED(freed[place].hidden, record.hidden);
    }
    pthread_mutex_unlock(&locks[place % LOCKS]);
    return old;
}

static bool was_freed(const void *address) {
    return LOAD_ACQUIRE(freed) != NULL && LOAD_RELAXED(freed[place_of(address)].hidden) == ~(uintptr_t)address;
}

void frees_forget(const void *address) {
    if (was_freed(address)) {
        call_leave(exchange(address, (Freed){0}).free);
    }
}

// The real free may end the process, so the thread waits until the first one at each place is on disk.
static void report(WrongFree found) {
    for (WrongFree *known = LOAD_ACQUIRE(wrong_frees); known != NULL; known = known->next) {
        if (known->problem == found.problem && known->trace == found.trace && known->stack == found.stack) {
            __atomic_add_fetch(&known->count, 1, __ATOMIC_RELAXED);
            return;
        }
    }
    WrongFree *record = pool_take(&stack_pool, sizeof *record);
    if (record != NULL) {
        *record = found;
        PUBLISH(wrong_frees, record);
        for (int waited = 0; waited < PATIENCE_MILLIS && !LOAD_ACQUIRE(record->recorded); waited++) {
            usleep(1000);
        }
    }
}

// Taking the Java stack in a hook may wait for a safepoint. That is risked only where a fault is certain, or Java is
// the caller.
static const Stack *stack_now(uintptr_t java_frame) {
    return java_frame == 0 ? NULL : stack_take(hotspot_env());
}

static void check(const void *address, const Block *block, const void *caller) {
    uintptr_t java_frame = hotspot_java_frame();
    uintptr_t *return_slot;
    const Stack *allocated = block == NULL ? NULL : call_stack(block->call);
    if (block == NULL) {
        Freed first = exchange(address, (Freed){0});
        if (first.hidden != 0) {
            const Trace *trace = trace_take((uintptr_t)caller, java_frame, &return_slot);
            report((WrongFree){NULL, FREED_TWICE, trace, stack_now(java_frame), first.allocated, call_stack(first.free),
                               1, false});
            call_leave(first.free);
        }
    } else if (allocated != NULL && allocated->in_direct_buffer) {
        const Stack *stack = stack_now(java_frame);
        if (caller != NULL || (stack != NULL && !stack->in_buffer_cleaner)) {
            const Trace *trace = trace_take((uintptr_t)caller, java_frame, &return_slot);
            report((WrongFree){NULL, FREED_DIRECT_BUFFER, trace, stack, allocated, NULL, 1, false});
        } else {
            call_leave(exchange(address, (Freed){~(uintptr_t)address, allocated, NULL}).free);
        }
    } else if (block->trace->role != ROLE_JVM) {
        Call *call = NULL;
        if (allocated != NULL && java_frame != 0) {
            trace_take((uintptr_t)caller, java_frame, &return_slot);
            call = cpu_can_divert_returns() ? call_join(java_frame, return_slot) : NULL;
        }
        call_leave(exchange(address, (Freed){~(uintptr_t)address, allocated, call}).free);
    }
}

void frees_check(const void *address, const Block *block, const void *caller) {
    bool wanted = block != NULL ? LOAD_ACQUIRE(freed) != NULL : was_freed(address);
    if (wanted && !allocating.busy && LOAD_ACQUIRE(watch.on) && !range_holds(watch.jvm, (uintptr_t)caller) &&
        !range_holds(watch.loader, (uintptr_t)caller)) {
        int error = errno;
        allocating.busy = true;
        check(address, block, caller);
        allocating.busy = false;
        errno = error;
    }
}

WrongFree *frees_first_wrong(void) {
    return LOAD_ACQUIRE(wrong_frees);
}
