// Java stacks, as text. Each distinct one is kept once, and for ever, and keeps no class alive.
#pragma once

#include "watch.h"

typedef struct JavaFrame {
    struct JavaFrame *next;
    jvmtiFrameInfo raw;
    int8_t cleans_up; // whether its class has a cleaner or a finalizer: 1, -1, or 0 if nobody has looked
    char line[];      // as FRAME_LINE, or empty for a frame that stack traces leave out
} JavaFrame;

typedef struct JavaStack {
    struct JavaStack *next;
    uint64_t hash;
    bool collectable;       // one of its innermost classes has a cleaner or a finalizer
    bool frees_unseen;      // as in NativeStack
    bool in_direct_buffer;  // the JDK is making one
    bool in_buffer_cleaner; // or is freeing one
    jint depth;
    const JavaFrame *frames[];
} JavaStack;

// Returns the current thread's stack, or NULL. This may wait for a safepoint, so it must not be called from a hook.
JavaStack *java_stack_take(JNIEnv *env);
