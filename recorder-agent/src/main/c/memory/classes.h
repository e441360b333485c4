// What a class offers for freeing the native memory behind its objects.
#pragma once

#include "watch.h"

typedef enum {
    CLEANS_UP = 1,   // it has a cleaner or a finalizer
    HAS_RELEASE = 2, // it has, or inherits, a method such as close that the program can call
} Habit;

// Returns the sum of the habits of a method's class. It runs no Java code, and must not be called from a hook.
uint8_t class_habits(JNIEnv *env, jmethodID method);
