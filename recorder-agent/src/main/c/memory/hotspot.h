// The few fields of HotSpot's own that the watch reads. Their places come from the tables that it keeps for debuggers.
#pragma once

#include "watch.h"

// `own_thread` is the current thread's Thread.eetop. Where a field is missing, what needs it is done without.
void hotspot_start(JNIEnv *env, uintptr_t own_thread);

// Whether hotspot_java_frame can tell anything in this JVM.
bool hotspot_has_frames(void);

// If the current thread is in native code that Java has called, returns the stack pointer of its last Java frame.
// Otherwise it returns 0. It takes no lock.
uintptr_t hotspot_java_frame(void);

// Returns NULL for a thread that is not the JVM's.
JNIEnv *hotspot_env(void);

// Empty if it is not known.
Range hotspot_heap(void);
