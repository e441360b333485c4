// Native stacks. Blocks that have the same one share its record, whose room serves another once none uses it.
#pragma once

#include "libraries.h"

enum { NATIVE_FRAMES = 32 };

typedef struct {
    uint32_t library; // its index in the stack pool, or 0
    uint32_t offset;  // of the return address, from the library's base
} NativeFrame;

typedef struct NativeStack {
    struct NativeStack *next;
    uint64_t hash;
    int64_t users;
    NativeFrame owner; // the innermost frame outside the runtime, or zeros if there is none
    Role role;         // the owner's
    bool frees_unseen; // one of its blocks was given out again, though no free of it was seen
    uint8_t frees;     // how many have had this stack, up to a few
    uint8_t depth;
    NativeFrame frames[NATIVE_FRAMES];

    // Where the walk found each frame's address, and then the one that leads back to Java, or 0. They are in words,
    // below the Java frame or else the stack's end. Only a native stack that `can_be_recognised` has them all.
    uint16_t places[NATIVE_FRAMES], return_place;
    bool can_be_recognised;
} NativeStack;

// For what the JVM and the dynamic linker allocate, which gets no stack.
extern NativeStack jvm_native_stack;

const Library *frame_library(NativeFrame frame);

// Whether every free of a block from this stack can be expected to reach the hooks, and nothing hides the pointers to
// it.
static inline bool native_stack_is_seen_whole(const NativeStack *stack) {
    return stack->role != ROLE_JVM && (stack->owner.library == 0 || !frame_library(stack->owner)->came_first);
}

// Returns the stack from `caller`, who has called the hook, outwards, with one more user. Where speed does not matter,
// `caller` may be NULL. `*return_slot` is set as by native_stack_return_slot.
NativeStack *native_stack_take(const void *caller, const JavaCall *java, uintptr_t **return_slot);

// Returns where the call from Java keeps its return address. It returns NULL if that is not known for sure, or if the
// called function is the JVM's own, since the JVM may then read that address itself.
uintptr_t *native_stack_return_slot(const void *caller, const JavaCall *java);

// Whether the walk leads straight from the hook to the call from Java: not from a signal handler or a coroutine, and
// not through the dynamic linker.
bool native_stack_leads_plainly_to(const JavaCall *java);

// Adds a user. It fails only for a caller who is no user yet, if the record is just being used for another stack.
bool native_stack_share(NativeStack *native_stack);

// It accepts NULL.
void native_stack_leave(NativeStack *native_stack);
