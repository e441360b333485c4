// The faults that check mode finds in the use of native memory. They wait here until Java records them.
#pragma once

#include "blocks.h"

// MemoryFaults.java has the same order.
typedef enum {
    FREED_TWICE,
    FREED_DIRECT_BUFFER,
    FREED_WHAT_NEW_MADE,
    WROTE_BEFORE_BLOCK,
    WROTE_PAST_BLOCK,
    WROTE_PAST_FENCE,
    WROTE_AFTER_FREE,
    WROTE_AFTER_RELEASE,
} MemoryProblem;

// An allocation or a free. Either part may be NULL.
typedef struct {
    Call *call;
    NativeStack *native_stack;
} Step;

typedef struct {
    MemoryProblem problem;
    int64_t size;     // of the block
    int64_t distance; // how far past it the writes reached, or at which offset one was. It is -1 if that is not known.
    Step allocated, freed;
} Evidence;

// When a fault was found. MemoryFaults.java has the same order.
typedef enum {
    AT_CULPRITS_FREE,
    AT_CULPRITS_RETURN,
    AT_A_LATER_FREE,
    LATER,
} Moment;

// Either may be NULL, and is kept for good.
typedef struct {
    const JavaStack *java;
    const NativeStack *native;
} Stacks;

// One problem at one place. Where the culprit is not known, the place is the allocation.
typedef struct MemoryFault {
    struct MemoryFault *next;
    MemoryProblem problem;
    Moment moment;
    Stacks culprit, allocated, freed;
    int64_t size, distance; // of the first
    int64_t count;
    bool recorded; // Java has put it on disk
} MemoryFault;

// The process may be about to die, so the thread waits until a new one is on disk. It must be `busy`.
void faults_report(const Evidence *evidence, Moment moment);

// Returns the current thread's Java stack with one more user, or NULL. That needs room, and may wait for a safepoint.
// So a hook risks it only where a fault is certain or Java is the caller, and only on the thread's own stack.
JavaStack *faults_java_stack(void);

// The newest first.
MemoryFault *faults_first(void);
