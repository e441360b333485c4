// Takes the Java stack of a native call as that call returns.
//
// Taking it in a hook can deadlock: it waits for safepoints, and the JVM may be waiting for a lock that the caller of
// malloc holds, such as the dynamic linker's. At the return the thread would wait for a safepoint anyway. So the hook
// only replaces the call's return address. Most blocks are freed before then, and their calls need no stack at all.
#pragma once

#include "stacks.h"

typedef struct Call {
    struct Call *outer;
    uintptr_t *slot; // where its return address was
    uintptr_t return_address;
    Stack *stack;  // NULL until it has returned
    int64_t users; // its live blocks, and its thread until it has returned
} Call;

// Whether this processor lets a return address be replaced.
bool returns_can_be_diverted(void);

// Returns the call that the Java frame has made, with one more user, or NULL if there is no room.
Call *call_join(uintptr_t java_frame);

// These three accept NULL.
Call *call_share(Call *call);
void call_leave(Call *call);
Stack *call_stack(const Call *call);
