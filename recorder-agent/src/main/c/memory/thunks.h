// The native functions that Java calls in check mode, each with the address through which it is entered.
#pragma once

#include "blocks.h"

typedef struct Thunk {
    uintptr_t function;
    NativeFrame frame;
    NativeStack *as_stack;
    uint16_t era, calls; // in that era, up to a few hundred
} Thunk;

extern Thunk thunks[THUNKS];

// Has the native methods that are bound from now on entered through thunks. Returns false if it cannot.
bool thunks_start(void);

// Returns an address that can be called in place of a function's, or that one itself if there is no room for another.
uintptr_t thunks_add(uintptr_t function);

// Whether there has been no room for one.
bool thunks_were_left_out(void);

void thunk_count_call(Thunk *thunk);

// Its function as a stack of one frame, or NULL. The function must lie in a library.
NativeStack *thunk_as_stack(Thunk *thunk);

// How often the function of a block's call has been called in this era. It is 0 unless the block is from this era, and
// from that function's own library.
int64_t thunks_calls_made(const Block *block);
