// What is remembered of each library that appears in a native stack. It outlives the library's unloading.
#pragma once

#include "watch.h"

typedef enum {
    ROLE_RUNTIME, // libc and its like, which allocate for their callers
    ROLE_LIBRARY,
    ROLE_JDK,
    ROLE_JVM, // the JVM itself, its dynamic linker and this agent
} Role;

typedef struct Library {
    struct Library *next;
    uintptr_t base;
    uint64_t stamp;
    Role role;
    char path[];
} Library;

// How many bytes at a file's start make its stamp. They hold its layout and its build id.
enum { STAMPED_BYTES = 1024 };

uint64_t libraries_stamp(const void *start);

// Sets found[i] to the library that holds addresses[i]. Where there is none, or no room, it stays as it was.
void libraries_find(const uintptr_t *addresses, const Library **found, size_t count);
