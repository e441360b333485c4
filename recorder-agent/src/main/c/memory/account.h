// Splits the process's resident memory by what it is for.
#pragma once

#include "watch.h"

// MallocHooks.java has the same order.
typedef struct {
    int64_t java_heap;
    int64_t stacks;
    int64_t arenas;          // all that glibc's allocator holds for its smaller blocks, live or free
    int64_t arenas_at_start; // the same, when the watch began
    int64_t jvm_regions;     // in the other regions that the JVM had reserved before the application began
    int64_t freed;           // not resident: the bytes that have been freed since the watch began
    int64_t records;         // the watch's own, unless they are in jvm_regions
} Account;

void account_start(void);

// Returns false if the kernel does not tell.
bool account_read(Account *account);
