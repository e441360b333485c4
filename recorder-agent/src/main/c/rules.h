// Check mode's test of a call against JNI's rules. It comes before the call, which may crash.
#pragma once

#include "jvm.h"

// One of JNI's functions. All but the first two fields follow from its name, and are filled in at its first call.
typedef struct {
    const char *name;
    uint8_t references; // a bit for each of its first three arguments that is a reference
    uint8_t type;       // of the field or the array that it wants
    uint16_t traits;
} JniFunction;

// Returns false if the call is better left out. A field's id is passed like a reference, and other arguments as NULL.
bool rules_check(JNIEnv *env, JniFunction *function, const void *a, const void *b, const void *c, const void *caller);

// The same for a function whose first argument is its only reference.
#define RULES_CHECK(env, name, reference, caller)                                                              \
    ({                                                                                                         \
        static JniFunction function = {name, 1, 0, 0};                                                         \
        __builtin_expect(!settings.checking, 1) || rules_check(env, &function, reference, NULL, NULL, caller); \
    })

// The JVM has given out a global or a weak reference, which may have the address of a deleted one.
void rules_note_new(const void *reference);
