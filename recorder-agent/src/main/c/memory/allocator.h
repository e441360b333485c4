// The hooks on malloc and its family, on new and delete, and on mmap.
#pragma once

#include "frees.h"
#include "sampling.h"

// Returns why they cannot be put in place, or NULL.
const char *allocator_hook(void);

// Wraps the natives behind Unsafe.allocateMemory, whose caller of malloc is the JVM. Returns false if it cannot.
bool unsafe_hook(JNIEnv *env);

// Forgets a block that is about to be freed. `caller` has called the allocator, and is NULL for Unsafe.
static inline void allocator_forget(const void *address, const void *caller) {
    Block removed;
    bool found = blocks_remove(address, &removed);
    frees_check(address, found ? &removed : NULL, caller);
    if (found) {
        call_leave(removed.call);
    }
}

// Has every later allocation served without the allocator, whose locks an aborting thread may hold.
void allocator_stand_in(void);
