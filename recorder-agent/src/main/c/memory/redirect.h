// Leads every library's calls of some functions to hooks, in a running process.
#pragma once

#include "watch.h"

typedef enum {
    // The allocator's. Nothing is watched without it.
    NEEDED,
    // Hooked only if the library that defines malloc defines it too.
    IF_ALLOCATORS,
    // Hooked wherever it is defined.
    IF_DEFINED,
    // The same, but its address always stays the real function's. Open MPI and UCX look munmap up and write over its
    // first bytes, in order to hear of the calls that free makes inside the C library.
    ONLY_CALLS,
} Reach;

typedef struct {
    const char *name;
    void *hook;
    void *real; // the variable that is to hold the function itself
    Reach reach;
    bool frees;
    void (*describe_common_path)(Entrance *entrance); // may be NULL
} Redirect;

// Looks up the functions. Returns false if one that is needed is missing.
bool redirect_add(const Redirect *all, size_t count);

// Whether an address lies in one of the real functions. musl's calloc, for one, calls the hook on malloc.
bool redirect_is_inside(uintptr_t address);

// Leads the calls that one library makes of a function to a hook, and leaves all others alone. Returns the slot
// through which they go, or NULL if it cannot.
const uintptr_t *redirect_only_in(const Loaded *library, const char *name, void *hook);

// The rest is for loads.c, on one thread at a time.

// Says which functions are redirected from now on.
void redirect_begin_round(bool frees_only);

// Gives those functions their new addresses.
void redirect_give_addresses(void);

// Call it for every library of one load, before any of them is redirected.
void redirect_note_allocator(const Loaded *library);

void redirect_data(const Loaded *library);

// Returns false if a slot was not bound yet. It may then still be bound past the hook, and is worth another look.
bool redirect_call_slots(const Loaded *library);

// Whether a page could not be written, so that some calls go unseen.
bool redirect_has_failed(void);
