// The state that all parts of the malloc watch share, and the rule that they all keep.
//
// A hook may run on any stack, of any size, in a signal handler, and under any lock, the dynamic linker's too. So it
//
//  - takes no lock that can block, and calls no allocator,
//  - never asks the dynamic linker or the JVM,
//  - reads no address that it has not checked,
//  - uses only a few hundred bytes of its caller's stack, and
//  - changes neither errno nor the floating-point flags.
//
// Where that rules a stack trace out, it goes without. HookRuleIT holds the hooks to this. The one exception is a
// fault that is certain, which faults.c reports before the thread goes on.
#pragma once

#include "../jvm.h"
#include "../os/cpu.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)

// Keeps a function's variables out of its caller's frame, where they would add to those of the caller's other callees.
#define OWN_FRAME __attribute__((noinline))

// Returns whether the field had the expected value. If not, `expected` gets the one that it had.
#define COMPARE_AND_SET(field, expected, value) \
    __atomic_compare_exchange_n(&(field), &(expected), (value), false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)

typedef struct {
    bool on;            // false before the hooks are all in place, and in a forked child
    bool exact;         // every block is recorded, and not only samples
    bool inspects;      // and has a fence, and waits in quarantine after its free
    bool overflowed;    // a block has been left out for lack of room
    bool refused_stack; // and so has a Java stack or a native one
    bool glibc;         // whether the allocator is glibc's own
    uint32_t seconds;   // counted by sampling_tick
    uint16_t era;       // changes as a test begins or ends
    uint32_t loads;     // changes when a library may have been loaded, perhaps where another was
    Range jvm, self;
    Range loader;                  // empty with musl, where the C library is the dynamic linker too
    Range allocator;               // empty if it is the C library's, whose other functions are callers like any other
    const struct Library *bundled; // a second allocator, once its hooks have been seen to work
} Watch;

extern Watch watch;

// Room for thread-local data is scarce in a library that is loaded late, and other libraries need it too.
typedef struct {
    uint64_t countdown; // bytes until the next block that may be sampled
    uint64_t random;
    uintptr_t stack_start; // on a thread that is not in a call from Java: how far down its stack is known to reach
    uintptr_t freeing;     // see unsafe.c
    struct Call *call;     // the innermost native call whose return has been diverted
    struct Pile *pile;     // the local references of the innermost call that has many
    uint32_t attachment;   // a number, if native code has attached the thread
    uint16_t visits;       // that are under way
    int8_t may_clean;      // whether its name is that of a cleaner: 1, -1, or 0 if nobody has looked
    bool busy;             // the watch's own code is running, or a signal handler has interrupted it
    bool deleting;         // the free that is under way is C++'s `delete`
    bool aborting;         // the thread may hold the allocator's lock for good
} Allocating;

extern THREAD_LOCAL Allocating allocating;

// Sets `busy`, and returns what to give to end_busy. The fences are for a signal handler on the same thread.
static inline bool begin_busy(void) {
    bool was_busy = allocating.busy;
    allocating.busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return was_busy;
}

static inline void end_busy(bool was_busy) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    allocating.busy = was_busy;
}

// Whether the JVM or the dynamic linker has called a hook.
static inline bool is_jvms_call(const void *caller) {
    return range_holds(watch.jvm, (uintptr_t)caller) || range_holds(watch.loader, (uintptr_t)caller);
}

// Changes what is left of a budget. Threads do that without a lock: a lost update only changes how much is done.
static inline void credit_add(int64_t *credit, int64_t more, int64_t most) {
    more += LOAD_RELAXED(*credit);
    STORE_RELAXED(*credit, more < most ? more : most);
}

static inline uint64_t scatter(uint64_t value) {
    return value * 0x9E3779B97F4A7C15u;
}

// A hash of some bits that keeps neighbours together, since an allocator gives those out one after the other. Addresses
// within 2^grain bytes have the same one.
static inline size_t hash_nearby(uintptr_t address, int grain, int bits) {
    return ((scatter(address >> 14) >> (64 - bits)) + (address >> grain)) & (((size_t)1 << bits) - 1);
}

static inline uint64_t hash_more(uint64_t hash, uint64_t value) {
    return scatter((hash ^ hash >> 29) + value);
}
