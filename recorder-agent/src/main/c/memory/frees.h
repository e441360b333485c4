// What happens to a block's record, and in check mode to the block, as it is freed or resized.
#pragma once

#include "fences.h"

typedef enum {
    FREE_IT,
    KEEP_IT,      // a free would damage the allocator
    HOLD_IT_BACK, // with frees_hold_back
} Verdict;

// Starts the inspection of blocks, unless they may come from functions that are not hooked.
void frees_start(void);

// Call it before the real free. `caller` has called the allocator, and is NULL for Unsafe.
Verdict frees_begin(const void *address, const void *caller, Block *removed);

// `base` is the allocator's address for the block, or NULL if it has been freed after all.
void frees_hold_back(const Block *removed, void *base, const void *caller);

typedef enum {
    AS_USUAL,
    BY_HAND,  // allocate, copy and free. Only then can the old block be held back.
    IN_PLACE, // leave the real function out: the block has the room, and another thread is inspecting it
} Way;

// How a block is to be resized.
typedef struct {
    Way way;
    size_t bytes; // by hand, how many to copy. Otherwise the longest fence that would not make it move.
} Resizing;

// `caller` is NULL for Unsafe.
Resizing frees_plan_resize(const void *old, size_t size, const void *caller);

// Call this next, unless it is done by hand. It returns whether the block was in the table.
bool frees_begin_resize(const void *old, Way way, const void *caller, Block *removed);

// `address` is what the real function has returned.
void frees_end_resize(const Block *removed, const void *address, size_t size, const void *caller);

// Whether a caller of malloc is C++'s `new`, in a runtime whose `delete` can be told from free.
bool frees_is_new(const void *caller);

// Call it for each library that has just been redirected. A C++ runtime's calls of free are led to `hook`.
void frees_consider(const Loaded *library, void *hook);
