// Java stacks, as text. Each distinct one is kept once, and for ever, and keeps no class alive.
#pragma once

#include "watch.h"

typedef struct StackFrame {
    struct StackFrame *next;
    jvmtiFrameInfo raw;
    int8_t cleans_up; // whether its class has a cleaner or a finalizer: 1, -1, or 0 if nobody has looked
    char line[];      // as FRAME_LINE, or empty for a frame that stack traces leave out
} StackFrame;

typedef struct Stack {
    struct Stack *next;
    uint64_t hash;
    bool collectable;       // one of its innermost classes has a cleaner or a finalizer
    bool frees_unseen;      // as in Trace
    bool in_direct_buffer;  // the JDK is making one
    bool in_buffer_cleaner; // or is freeing one
    jint depth;
    const StackFrame *frames[];
} Stack;

// Returns the current thread's stack, or NULL. This may wait for a safepoint, so it must not be called from a hook.
Stack *stack_take(JNIEnv *env);
