// The few fields of HotSpot's own that the watch reads. Their places come from the tables that it keeps for debuggers.
#pragma once

#include "watch.h"

// An address in the JVM's library.
uintptr_t hotspot_function(void);

// `own_thread` is the current thread's Thread.eetop. Where a field is missing, what needs it is done without.
void hotspot_start(JNIEnv *env, uintptr_t own_thread);

// Whether hotspot_java_call can tell anything in this JVM.
bool hotspot_has_frames(void);

// Tells of the current thread's innermost call from Java, if the thread is in that call's native code. It runs none of
// the JVM's code, and may change errno.
void hotspot_java_call(JavaCall *call);

// See cpu_find_return_slot.
uintptr_t *hotspot_find_return_slot(const JavaCall *call, uintptr_t fp);

// Only for a thread that is in a call from Java.
JNIEnv *hotspot_env(void);

// Empty if it is not known.
Range hotspot_heap(void);
