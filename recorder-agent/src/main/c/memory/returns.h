// Takes the Java stack of a native call as that call returns.
//
// Taking it in a hook can deadlock: it waits for safepoints, and the JVM may be waiting for a lock that the caller of
// malloc holds, such as the dynamic linker's. At the return the thread would wait for a safepoint anyway. So the hook
// only replaces the call's return address. Most blocks are freed before then, and their calls need no stack at all.
#pragma once

#include "stacks.h"

typedef struct Call {
    struct Call *outer;
    uintptr_t java_frame;
    uintptr_t return_address;
    Stack *stack;  // NULL until it has returned
    int64_t users; // its live blocks, and its thread until it has returned
} Call;

// Returns the call that the Java frame has made, with one more user. It returns NULL if there is no room, or no slot.
Call *call_join(uintptr_t java_frame, uintptr_t *return_slot);

// These three accept NULL.
Call *call_share(Call *call);
void call_leave(Call *call);
Stack *call_stack(const Call *call);
