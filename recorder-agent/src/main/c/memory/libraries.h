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
    uintptr_t header;
    Range code;
    uintptr_t unwind_index; // its .eh_frame_hdr, or 0
    Range unwind_tables;    // the segment that holds that
    uint64_t stamp;
    Role role;
    bool came_first; // it was there before an attach, so it may hold a pointer to free that goes round the hooks
    char path[];
} Library;

// Notes where the JVM, the dynamic linker and this library lie, and starts the stack pool unless that has been done.
// Returns false if there is no memory for it.
bool libraries_start(uintptr_t jvm_function, int64_t most_bytes);

// Notes the libraries that an attach has found.
void libraries_note_first(void);

// Whether it is one of those.
bool libraries_came_first(const Loaded *library);

// How many bytes at a file's start make its stamp. They hold its layout and its build id.
enum { STAMPED_BYTES = 1024 };

uint64_t libraries_stamp(const void *start);

// Returns the library whose code holds an address, or NULL if there is none, or no room. It may change errno.
const Library *library_at(uintptr_t address);
