// The hooks on malloc and its family, on new and delete, and on mmap.
#pragma once

#include "sampling.h"

// Returns why they cannot be put in place, or NULL.
const char *allocator_hook(void);

// Wraps the natives behind Unsafe.allocateMemory, whose caller of malloc is the JVM. Returns false if it cannot.
bool unsafe_hook(JNIEnv *env);

// Forgets a block that is about to be freed.
static inline void allocator_forget(const void *address) {
    Block removed;
    if (blocks_may_hold(address) && blocks_remove(address, &removed)) {
        call_leave(removed.call);
    }
}
