#include "returns.h"

#include "hotspot.h"
#include "late.h"
#include "loads.h"
#include "locals.h"
#include "pool.h"
#include "visits.h"

#include <errno.h>
#include <string.h>

static Spares spares = {.pool = &block_pool, .size = sizeof(Call)};

bool call_share(Call *call) {
    int32_t users = call == NULL ? 0 : LOAD_RELAXED(call->users);
    while (users > 0 && !COMPARE_AND_SET(call->users, users, users + 1)) {
    }
    return call == NULL || users > 0;
}

void call_leave(Call *call) {
    if (call != NULL && __atomic_sub_fetch(&call->users, 1, __ATOMIC_ACQ_REL) == 0) {
        java_stack_leave(call->stack);
        spares_give(&spares, call);
    }
}

JavaStack *call_stack(const Call *call) {
    return call == NULL ? NULL : LOAD_ACQUIRE(call->stack);
}

static void pop(const Call *call) {
    allocating.call = call->outer;
    if (call->visit != NULL) {
        visit_end(call->visit);
    }
}

// A longjmp may have left calls below this point on the stack, and they will never return.
static void abandon_calls_below(uintptr_t java_frame) {
    while (allocating.call != NULL && allocating.call->java_frame < java_frame) {
        Call *call = allocating.call;
        pop(call);
        late_settle(call, NULL);
        call_leave(call);
    }
}

OWN_FRAME Call *call_join(uintptr_t java_frame, uintptr_t *return_slot) {
    if (return_slot == NULL || !cpu_can_divert_returns()) {
        return NULL;
    }
    uintptr_t return_address = cpu_return_address(return_slot);
    if (return_address == (uintptr_t)diverted_return) {
        abandon_calls_below(java_frame);
        // A signal handler may find the address still there when the call has just returned.
        Call *call = allocating.call;
        return call != NULL && call->java_frame == java_frame && call_share(call) ? call : NULL;
    }
    abandon_calls_below(java_frame + 1);
    Call *call = spares_take(&spares);
    if (call == NULL) {
        return NULL;
    }
    if (!cpu_divert_return(return_slot, java_frame)) {
        spares_give(&spares, call);
        return NULL;
    }
    call->outer = allocating.call;
    call->java_frame = java_frame;
    call->return_address = return_address;
    call->stack = NULL;
    call->freed = NULL;
    call->visit = NULL;
    call->thunk = NULL;
    call->has_loaded = false;
    STORE_RELEASE(call->users, 2);
    return allocating.call = call;
}

static bool is_still_in_native(uintptr_t java_frame) {
    JavaCall java;
    hotspot_java_call(&java);
    return java.sp == java_frame;
}

// The call's dead frames would make a block that it has lost look held. The JVM keeps far more room than this for a
// call.
OWN_FRAME static void wipe_dead_frames(void) {
    char below[8192];
    memset(below, 0, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
}

// Returns where the native call was to return.
__attribute__((used)) uintptr_t call_returned(uintptr_t java_frame) {
    int error = errno;
    bool was_busy = begin_busy();
    abandon_calls_below(java_frame);
    Call *call = allocating.call;
    uintptr_t return_address = call->return_address;
    if (call->visit != NULL && LOAD_ACQUIRE(watch.on)) {
        visit_inspect(call->visit);
    }
    pop(call);
    if (LOAD_ACQUIRE(watch.on) && call->has_loaded) {
        loads_catch_up();
    }
    bool may_ask = LOAD_ACQUIRE(watch.on) &&
                   (LOAD_RELAXED(call->users) > 1 || call->freed != NULL || allocating.pile != NULL) &&
                   is_still_in_native(java_frame);
    locals_end_call(java_frame, may_ask);
    if (may_ask && call->stack == NULL && (LOAD_RELAXED(call->users) > 1 || call->freed != NULL)) {
        STORE_RELEASE(call->stack, java_stack_take(hotspot_env()));
        if (watch.exact) {
            wipe_dead_frames();
        }
    }
    late_settle(call, call->stack);
    call_leave(call);
    end_busy(was_busy);
    errno = error;
    return return_address;
}
