#include "returns.h"

#include "hotspot.h"
#include "pool.h"

#include <errno.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Call *spare;

Call *call_share(Call *call) {
    if (call != NULL) {
        __atomic_add_fetch(&call->users, 1, __ATOMIC_RELAXED);
    }
    return call;
}

void call_leave(Call *call) {
    if (call != NULL && __atomic_sub_fetch(&call->users, 1, __ATOMIC_ACQ_REL) == 0) {
        pthread_mutex_lock(&mutex);
        call->outer = spare;
        spare = call;
        pthread_mutex_unlock(&mutex);
    }
}

Stack *call_stack(const Call *call) {
    return call == NULL ? NULL : __atomic_load_n(&call->stack, __ATOMIC_ACQUIRE);
}

static Call *new_call(void) {
    pthread_mutex_lock(&mutex);
    Call *call = spare;
    spare = call == NULL ? NULL : call->outer;
    pthread_mutex_unlock(&mutex);
    return call != NULL ? call : pool_take(&block_pool, sizeof *call);
}

// A longjmp may have left calls below this point on the stack, and they will never return.
static void abandon_calls_below(uintptr_t java_frame) {
    while (allocating.call != NULL && allocating.call->java_frame < java_frame) {
        Call *call = allocating.call;
        allocating.call = call->outer;
        call_leave(LOAD_ACQUIRE(watch.on) ? call : NULL);
    }
}

Call *call_join(uintptr_t java_frame, uintptr_t *return_slot) {
    if (return_slot == NULL) {
        return NULL;
    }
    uintptr_t return_address = cpu_return_address(return_slot);
    if (return_address == (uintptr_t)diverted_return) {
        abandon_calls_below(java_frame);
        return call_share(allocating.call);
    }
    abandon_calls_below(java_frame + 1);
    Call *call = new_call();
    if (call == NULL) {
        return NULL;
    }
    *call = (Call){allocating.call, java_frame, return_address, NULL, .users = 1};
    if (!cpu_divert_return(return_slot, java_frame)) {
        call_leave(call);
        return NULL;
    }
    allocating.call = call;
    return call_share(call);
}

// Returns where the native call was to return.
__attribute__((used)) uintptr_t call_returned(uintptr_t java_frame) {
    int error = errno;
    abandon_calls_below(java_frame);
    Call *call = allocating.call;
    uintptr_t return_address = call->return_address;
    allocating.call = call->outer;
    if (LOAD_ACQUIRE(watch.on)) {
        if (LOAD_RELAXED(call->users) > 1 && hotspot_java_frame() == java_frame) {
            bool was_busy = allocating.busy;
            allocating.busy = true;
            __atomic_store_n(&call->stack, stack_take(hotspot_env()), __ATOMIC_RELEASE);
            allocating.busy = was_busy;
        }
        call_leave(call);
    }
    errno = error;
    return return_address;
}
