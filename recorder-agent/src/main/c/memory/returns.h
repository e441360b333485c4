// Leaves until a native call returns what a hook may not do: taking the Java stack, and patching a new library.
//
// Both wait for locks, and whoever holds those may be waiting for one that the caller of malloc holds. At the return
// the thread would wait for a safepoint anyway. So the hook only replaces the call's return address. Most blocks are
// freed before then, and their calls need no stack at all.
#pragma once

#include "java_stacks.h"

typedef struct Call {
    struct Call *outer;
    uintptr_t java_frame;
    uintptr_t return_address;
    JavaStack *stack; // NULL until it has returned, unless locals.c has needed it sooner. The call is one of its users.
    struct Freed *freed; // see late.h
    struct Visit *visit; // see visits.h. It is valid only while the call is under way.
    struct Thunk *thunk; // through which it came, or NULL
    int32_t users;       // its live blocks, and its thread until it has returned
    bool has_loaded;     // whether it has called dlopen
} Call;

// Returns the call that the Java frame has made, with one more user. It returns NULL if there is no room, or no slot.
// The thread must be `busy`.
Call *call_join(uintptr_t java_frame, uintptr_t *return_slot);

// Adds a user, unless the call has none left. This and the next two accept NULL.
bool call_share(Call *call);
void call_leave(Call *call);
JavaStack *call_stack(const Call *call);
