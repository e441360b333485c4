// In check mode, finds a free of a block that is already free, or that a direct buffer owns.
#pragma once

#include "blocks.h"

// WrongFrees.java has the same order.
typedef enum { FREED_TWICE, FREED_DIRECT_BUFFER } FreeProblem;

// One problem at one place.
typedef struct WrongFree {
    struct WrongFree *next;
    FreeProblem problem;
    const NativeStack *native_stack;
    const JavaStack *stack, *allocated, *first_free; // each may be NULL, and is kept for good
    int64_t count;
    bool recorded; // Java has put it on disk
} WrongFree;

// Without this, or where blocks may come from functions that are not hooked, nothing is checked.
void frees_start(void);

// Call it before the real free. `block` is NULL if the table did not have the address, and `caller` is NULL for Unsafe.
void frees_check(const void *address, const Block *block, const void *caller);

// The allocator has given an address out.
void frees_forget(const void *address);

// The newest first.
WrongFree *frees_first_wrong(void);
