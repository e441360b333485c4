// The state that all parts of the malloc watch share.
//
// Any code may call malloc, with any lock held. So what runs in a hook never waits for the JVM, never calls an
// allocator while it holds a lock, and holds each lock for a few instructions only.
#pragma once

#include "../jvm.h"
#include "../os/cpu.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)

typedef struct {
    uintptr_t start, end;
} Range;

static inline bool range_holds(Range range, uintptr_t address) {
    return address - range.start < range.end - range.start;
}

typedef struct {
    bool on;          // false before the hooks are all in place, and in a forked child
    bool exact;       // every block is recorded, and not only samples
    bool overflowed;  // a block has been left out for lack of room
    bool glibc;       // whether the allocator is glibc's own
    uint32_t seconds; // counted by sampling_tick
    Range jvm, self;
    Range loader;    // empty with musl, where the C library is the dynamic linker too
    Range allocator; // empty if it is the C library's, whose other functions are callers like any other
} Watch;

extern Watch watch;

// Room for thread-local data is scarce in a library that is loaded late, and other libraries need it too.
typedef struct {
    uint64_t countdown; // bytes until the next block that may be sampled
    uint64_t random;
    struct Call *call; // the innermost native call whose return has been diverted
    bool busy;         // what the thread allocates now is the watch's own
} Allocating;

extern THREAD_LOCAL Allocating allocating;

static inline uint64_t scatter(uint64_t value) {
    return value * 0x9E3779B97F4A7C15u;
}

static inline uint64_t hash_more(uint64_t hash, uint64_t value) {
    return scatter((hash ^ hash >> 29) + value);
}
