#include "frees.h"

#include "hotspot.h"
#include "pool.h"

#include <errno.h>

enum { FREED_BITS = 15, PATIENCE_MILLIS = 5000 };

// What `hidden` is while a thread changes a record.
enum { CLAIMED = 1 };

// A block that has been freed lately. A later one with the same hash takes its place.
typedef struct {
    uintptr_t hidden;
    JavaStack *allocated;
    Call *free; // NULL if the call that allocated it also freed it
} Freed;

static Freed *freed;
static WrongFree *wrong_frees;

void frees_start(void) {
    if (watch.exact && !settings.attached && watch.allocator.end == 0) {
        blocks_notice_every_free();
        __atomic_store_n(&freed, pages_take(sizeof *freed << FREED_BITS), __ATOMIC_RELEASE);
    }
}

static size_t place_of(const void *address) {
    return hash_nearby((uintptr_t)address, 4, FREED_BITS);
}

// Puts a record in the address's place, and returns the old one. A record without an address only replaces the
// address's own. If another thread is changing the place, that one's record wins, and this one is returned.
static Freed exchange(const void *address, Freed record) {
    Freed *place = &freed[place_of(address)];
    uintptr_t hidden = LOAD_RELAXED(place->hidden);
    if (hidden == CLAIMED || (record.hidden == 0 && hidden != ~(uintptr_t)address) ||
        !COMPARE_AND_SET(place->hidden, hidden, CLAIMED)) {
        return record;
    }
    Freed old = {hidden, place->allocated, place->free};
    place->allocated = record.allocated;
    place->free = record.free;
    STORE_RELEASE(place->hidden, record.hidden);
    return old;
}

static void leave(Freed record) {
    java_stack_leave(record.allocated);
    call_leave(record.free);
}

static bool was_freed(const void *address) {
    return LOAD_ACQUIRE(freed) != NULL && LOAD_RELAXED(freed[place_of(address)].hidden) == ~(uintptr_t)address;
}

void frees_forget(const void *address) {
    if (was_freed(address)) {
        leave(exchange(address, (Freed){0}));
    }
}

// The real free may end the process, so the thread waits until the first one at each place is on disk.
OWN_FRAME static void report(FreeProblem problem, const JavaCall *java, JavaStack *stack, JavaStack *allocated,
                             JavaStack *first_free) {
    uintptr_t *return_slot;
    NativeStack *native_stack = native_stack_take(NULL, java, &return_slot);
    for (WrongFree *known = LOAD_ACQUIRE(wrong_frees); known != NULL; known = known->next) {
        if (known->problem == problem && known->native_stack == native_stack && known->stack == stack) {
            __atomic_add_fetch(&known->count, 1, __ATOMIC_RELAXED);
            native_stack_leave(native_stack);
            return;
        }
    }
    WrongFree *record = pool_take(&stack_pool, sizeof *record);
    if (record != NULL) {
        *record = (WrongFree){NULL,
                              problem,
                              native_stack,
                              java_stack_share(stack),
                              java_stack_share(allocated),
                              java_stack_share(first_free),
                              1,
                              false};
        PUBLISH(wrong_frees, record);
        for (int waited = 0; waited < PATIENCE_MILLIS && !LOAD_ACQUIRE(record->recorded); waited++) {
            os_sleep_micros(1000);
        }
    }
}

// Taking the Java stack needs room, and may wait for a safepoint. That is risked only where a fault is certain or Java
// is the caller, and only on the thread's own stack.
static JavaStack *stack_now(const JavaCall *java) {
    return java->sp != 0 && native_stack_leads_plainly_to(java) ? java_stack_take(hotspot_env()) : NULL;
}

OWN_FRAME static void check(const void *address, const Block *block, const void *caller) {
    JavaCall java;
    hotspot_java_call(&java);
    JavaStack *allocated = block == NULL ? NULL : call_stack(block->call), *stack = NULL;
    // These records go only when others take their place, so they must not take the room of live blocks' stacks.
    JavaStack *kept = java_stacks_are_crowded() ? NULL : allocated;
    if (block == NULL) {
        Freed first = exchange(address, (Freed){0});
        if (first.hidden != 0) {
            stack = stack_now(&java);
            report(FREED_TWICE, &java, stack, first.allocated, call_stack(first.free));
            leave(first);
        }
    } else if (allocated != NULL && allocated->in_direct_buffer) {
        stack = stack_now(&java);
        if (caller != NULL || (stack != NULL && !stack->in_buffer_cleaner)) {
            report(FREED_DIRECT_BUFFER, &java, stack, allocated, NULL);
        } else {
            leave(exchange(address, (Freed){~(uintptr_t)address, java_stack_share(kept), NULL}));
        }
    } else if (block->native_stack->role != ROLE_JVM) {
        Call *call = kept != NULL && java.sp != 0 ? call_join(java.sp, native_stack_return_slot(caller, &java)) : NULL;
        leave(exchange(address, (Freed){~(uintptr_t)address, java_stack_share(kept), call}));
    }
    java_stack_leave(stack);
}

void frees_check(const void *address, const Block *block, const void *caller) {
    bool wanted = block != NULL ? LOAD_ACQUIRE(freed) != NULL : was_freed(address);
    if (wanted && !allocating.busy && LOAD_ACQUIRE(watch.on) && !range_holds(watch.jvm, (uintptr_t)caller) &&
        !range_holds(watch.loader, (uintptr_t)caller)) {
        int error = errno;
        bool was_busy = begin_busy();
        check(address, block, caller);
        end_busy(was_busy);
        errno = error;
    }
}

WrongFree *frees_first_wrong(void) {
    return LOAD_ACQUIRE(wrong_frees);
}
