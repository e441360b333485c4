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

// A number that is mostly the same for calls from one Java line, and differs for others. It costs far less than a
// stack.
uint64_t hotspot_hash_of_line(void);

// See cpu_find_return_slot.
uintptr_t *hotspot_find_return_slot(const JavaCall *call, uintptr_t fp);

// Only for a thread that is in a call from Java.
JNIEnv *hotspot_env(void);

// Finds where a thread keeps its local references, and tries that out. Returns whether the next two may be called.
bool hotspot_find_local_references(JNIEnv *env);

// The local references of the current thread's innermost native call. A frame that is not popped outlasts the call.
typedef struct {
    int64_t all;
    int64_t covered; // those under a frame that has been pushed, and one for each such frame
} References;

// The thread must be attached.
References hotspot_local_references(void);

// Roughly how many bytes the current thread has ever taken from the heap.
int64_t hotspot_allocated_bytes(void);

// How many collections the JVM has begun, or 0 if that is not known.
uint32_t hotspot_collections(void);

// Empty if it is not known.
Range hotspot_heap(void);
