// Walks the current thread's native stack. Any word on it may be rubbish, as the return address at the base of a
// coroutine's stack is. The walk then ends. It may change errno.
#pragma once

#include "cfi.h"

// One frame of a walk.
typedef struct {
    Registers registers;
    uintptr_t *return_slot; // where `pc` was found, or NULL
    uintptr_t readable_end; // the stack is known to be readable from `sp` to here
    struct {
        FrameRule rule;
        uint32_t library; // its index in the stack pool
    } code;
} Walk;

// Begins with the frame whose registers are in the walk. `stack` is the thread's own, or is empty.
void unwind_begin(Walk *walk, Range stack);

// Goes to the caller's frame. Returns false if there is none, or it cannot be found.
bool unwind_step(Walk *walk);

// NULL if the frame is in generated code, or is rubbish.
const Library *unwind_library(const Walk *walk);
