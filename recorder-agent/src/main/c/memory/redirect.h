// Leads every library's calls of some functions to hooks, in a running process.
#pragma once

#include "watch.h"

typedef struct {
    const char *name;
    void *hook;
    void *real; // the variable that is to hold the function itself
    bool frees;
    bool optional; // it is hooked only if the library that defines malloc defines it too
} Redirect;

// Looks up the functions. Returns false if one that is not optional is missing.
bool redirect_prepare(const Redirect *all, size_t count);

// Redirects them, those that free first. Returns false if a page could not be written, and some calls may go unseen.
bool redirect_apply(const Redirect *all, size_t count);

// Whether an address lies in one of the real functions. musl's calloc, for one, calls the hook on malloc.
bool redirect_is_inside(uintptr_t address);
