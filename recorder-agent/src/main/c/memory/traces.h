// Native stacks. Blocks that have the same one share its record, whose room serves another once none uses it.
#pragma once

#include "libraries.h"

enum { TRACE_FRAMES = 32 };

typedef struct {
    uint32_t library; // its index in the stack pool, or 0
    uint32_t offset;  // of the return address, from the library's base
} NativeFrame;

typedef struct Trace {
    struct Trace *next;
    uint64_t hash;
    int64_t users;
    NativeFrame owner; // the innermost frame outside the runtime, or zeros if there is none
    Role role;         // the owner's
    bool frees_unseen; // one of its blocks was given out again, though no free of it was seen
    uint8_t depth;
    NativeFrame frames[TRACE_FRAMES];

    // Where the walk found each frame's address, and then the one that leads back to Java, or 0. They are in words,
    // below the Java frame or else the stack's end. Only a trace that `can_be_recognised` has them all.
    uint16_t places[TRACE_FRAMES], return_place;
    bool can_be_recognised;
} Trace;

// For what the JVM and the dynamic linker allocate, which gets no stack.
extern Trace jvm_trace;

const Library *frame_library(NativeFrame frame);

// Returns the stack from `caller`, who has called the hook, outwards, with one more user. Where speed does not matter,
// `caller` may be NULL. `*return_slot` is set as by trace_return_slot.
Trace *trace_take(const void *caller, const JavaCall *java, uintptr_t **return_slot);

// Returns where the call from Java keeps its return address. It returns NULL if that is not known for sure, or if the
// called function is the JVM's own, since the JVM may then read that address itself.
uintptr_t *trace_return_slot(const void *caller, const JavaCall *java);

// Whether the walk leads straight from the hook to the call from Java: not from a signal handler or a coroutine, and
// not through the dynamic linker.
bool trace_leads_plainly_to(const JavaCall *java);

// Adds a user. It fails only for a caller who is no user yet, if the record is just being used for another stack.
bool trace_share(Trace *trace);
void trace_leave(Trace *trace);
