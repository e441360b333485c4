// Critical sections that are still held. Nothing here allocates on the Java heap, which they may have blocked.
#pragma once

#include "jvm.h"

// Writes the stack from which the thread's section, or a recent one of the same caller, began. Each line is a frame:
// class, method, file and line number, between tabs.
void stuck_stack(JNIEnv *env, const Thread *thread, char *text, size_t size);

// Never returns. Keeps the ticker, and prints on standard error any section held for `nanos` that Java has not
// recorded.
void stuck_watch(JNIEnv *env, int64_t nanos);
