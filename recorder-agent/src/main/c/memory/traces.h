// Native stacks. Each distinct one is kept once, and for ever.
#pragma once

#include "libraries.h"

typedef struct {
    uintptr_t address;
    const Library *library; // NULL in generated code
} NativeFrame;

typedef struct Trace {
    struct Trace *next;
    uint64_t hash;
    NativeFrame owner; // the innermost frame outside the runtime, or zeros if there is none
    Role role;         // the owner's
    bool frees_unseen; // one of its blocks was given out again, though no free of it was seen
    uint32_t depth;
    NativeFrame frames[];
} Trace;

// For what the JVM and the dynamic linker allocate, which gets no stack.
extern Trace jvm_trace;

// Returns the stack from `caller`, who has called the allocator, outwards. `java_frame` is as from hotspot_java_frame.
// If the stack is known to end at that frame, in a function that is not the JVM's, it sets `return_slot` to where that
// keeps its return address, and otherwise to NULL.
Trace *trace_take(uintptr_t caller, uintptr_t java_frame, uintptr_t **return_slot);
