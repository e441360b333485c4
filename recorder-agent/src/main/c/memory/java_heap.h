// What the search for lost blocks needs of the Java heap. Each function stops the JVM for a while.
#pragma once

#include "watch.h"

typedef struct {
    void (*follow)(uintptr_t word);
    bool (*is_done)(void);
} WordReader;

// Visits the words of reachable objects that may be addresses. Returns false if the JVM does not allow that.
bool java_heap_read_words(const WordReader *reader);

// Returns the instances of a class, with those that are garbage, or NULL.
jobjectArray java_heap_instances(JNIEnv *env, jclass type);
