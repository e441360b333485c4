// Java stacks, as text. Each distinct one is kept once, and keeps no class alive. Its room serves another once nothing
// uses it.
#pragma once

#include "watch.h"

enum { JAVA_FRAMES = 72 };

typedef struct JavaStack {
    struct JavaStack *next;
    uint64_t hash; // never 0
    int64_t users;
    bool collectable;       // one of its innermost classes has a cleaner or a finalizer
    bool releasable;        // and that class also has a method such as close
    bool can_release;       // one of its innermost classes has such a method
    bool in_cleaner;        // a cleaner or a finalizer is running
    bool frees_unseen;      // as in NativeStack. Such a stack is kept for good.
    bool in_direct_buffer;  // the JDK is making one
    bool in_buffer_cleaner; // or is freeing one
    // The bytes from here that cleaners have freed since one collection began, and the most that this has ever been.
    uint32_t collection;
    int64_t late_bytes, most_late_bytes;
    jint depth;
    uint32_t frames[JAVA_FRAMES]; // their indexes in the stack pool
} JavaStack;

// Returns the current thread's stack with one more user, or NULL. This takes a lock and may wait for a safepoint, so it
// must not be called from a hook.
JavaStack *java_stack_take(JNIEnv *env);

// Adds a user to a stack that has one. This and the next accept NULL.
static inline JavaStack *java_stack_share(JavaStack *stack) {
    if (stack != NULL) {
        __atomic_add_fetch(&stack->users, 1, __ATOMIC_RELAXED);
    }
    return stack;
}

static inline void java_stack_leave(JavaStack *stack) {
    if (stack != NULL) {
        __atomic_sub_fetch(&stack->users, 1, __ATOMIC_RELEASE);
    }
}

// As FRAME_LINE, or empty for a frame that stack traces leave out.
const char *java_stack_line(const JavaStack *stack, jint index);

// Whether they take half of their pool, or that is nearly full. The rest is then kept for the stacks of live blocks.
bool java_stacks_are_crowded(void);
