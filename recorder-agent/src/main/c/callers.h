// The places in native code that call the JNI functions that we watch. A place is an offset in one build of a library,
// so a library that is loaded again has the same callers, wherever it lies.
#pragma once

#include "os/os.h"

enum { MAX_CALLERS = 4096, KNOWN_BITS = 14 };

// These stand for the callers for which there is no room, and for those in no library. After a tail call the return
// address is in the JVM's generated code.
enum { UNKNOWN_CALLER, UNKNOWN_JDK_CALLER, UNKNOWN_AGENT_CALLER, SHARED_CALLERS };

typedef struct Caller {
    uint8_t shift; // one hold in 2^shift is sampled
    bool in_jdk;
    bool in_agent;    // a JVMTI agent, such as a profiler
    int64_t sections; // these two are what threads have handed in; each also has counts of its own
    int64_t section_nanos;
    int64_t guard_nanos;
    int64_t unguarded;              // gets that had no guard, because of the budget
    int64_t looks, faults, reports; // see rules.c and jvm.c
    uint64_t place;
    const void *address; // where it was last seen
    uint64_t file;       // a hash of its library's file name then
} Caller;

extern Caller callers[MAX_CALLERS];

// How many of them are in use.
size_t callers_count(void);

// Return addresses that have been seen, each in one word with its caller's index. It is emptied when it is half full.
extern uint64_t known_addresses[1 << KNOWN_BITS];

static inline size_t address_slot(const void *address) {
    return (uint64_t)(uintptr_t)address * 0x9E3779B97F4A7C15u >> (64 - KNOWN_BITS);
}

// The caller's index if the word is for this address, and otherwise MAX_CALLERS or more.
static inline uint64_t index_in(uint64_t known, const void *address) {
    return known ^ (uint64_t)(uintptr_t)address * MAX_CALLERS;
}

void callers_set_jdk(const char *folder);

// Whether the library at this path is one of the JDK's own.
bool is_jdks(const char *path);

Caller *caller_find(const void *address);

static inline Caller *caller_of(const void *address) {
    uint64_t index = index_in(LOAD_ACQUIRE(known_addresses[address_slot(address)]), address);
    return index < MAX_CALLERS ? &callers[index] : caller_find(address);
}

// Writes the library's file name, a newline and the symbol. It takes the dynamic linker's lock.
void caller_describe(const Caller *caller, bool as_exported, char *text, size_t size);
