// The places in native code that call the JNI functions that we watch, known by their return addresses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CALLER_BITS = 13, CALLER_SLOTS = 1 << CALLER_BITS, MAX_CALLERS = CALLER_SLOTS / 2 };

typedef struct Caller {
    const void *address;
    int64_t sections; // these two are what threads have handed in; each also has counts of its own
    int64_t section_nanos;
    int64_t guard_nanos;
    int64_t unguarded; // gets that had no guard, because of the budget
    uint8_t shift;     // one hold in 2^shift is sampled
    bool in_jdk;
    bool in_agent; // a JVMTI agent, such as a profiler
} Caller;

// The last slot stands for all the callers for which there is no room.
extern Caller callers[CALLER_SLOTS + 1];

static inline size_t caller_slot(const void *address) {
    return (uint64_t)(uintptr_t)address * 0x9E3779B97F4A7C15u >> (64 - CALLER_BITS);
}

void callers_set_jdk(const char *folder);

// Whether the library at this path is one of the JDK's own.
bool is_jdks(const char *path);

Caller *caller_find(const void *address);

static inline Caller *caller_of(const void *address) {
    Caller *caller = &callers[caller_slot(address)];
    return __atomic_load_n(&caller->address, __ATOMIC_ACQUIRE) == address ? caller : caller_find(address);
}

// Writes the library's file name, a newline and the symbol. It takes the dynamic linker's lock.
void caller_describe(const Caller *caller, char *text, size_t size);
