// The parts that replace entries in the JNI function table.
#pragma once

#include "guard.h"
#include "rules.h"

// The part of the table that every supported JVM has.
#define KNOWN_TABLE_BYTES (offsetof(jniNativeInterface, GetModule) + sizeof(void *))

// Get<Type>ArrayElements, string characters, and global and weak references.
void pins_hook(struct JNINativeInterface_ *table);

// Get/ReleasePrimitiveArrayCritical and Get/ReleaseStringCritical.
void critical_hook(struct JNINativeInterface_ *table);

// The functions that bear on local references, and in check mode all the others too.
void calls_hook(struct JNINativeInterface_ *table, jint version);

// What a thread's calls tell of its local references.
typedef struct {
    int32_t countdown; // of those that make one, until the next look
    int32_t planned;   // the most for which room has been asked
    int32_t reported;  // how many under frames that were never popped have been counted as late
    uint32_t stored;   // counts the stores into long arrays of objects
} LocalCalls;

extern THREAD_LOCAL LocalCalls local_calls;

// Has `look` called whenever a thread's countdown has run out. It must start that anew.
typedef void LocalsLook(JNIEnv *env, const void *caller);
void calls_look_with(LocalsLook *look);

// Has `tell` called with what GetDirectBufferAddress returns in check mode.
typedef void BufferListener(const void *address);
void calls_tell_of_buffers(BufferListener *tell);

const char *release_name(HoldType hold_type);

// Calls the JVM's own release function for a type of hold.
void release_real(JNIEnv *env, HoldType hold_type, jobject object, const void *pointer, jint mode);

// Check mode's release of a hold that has been taken out of the table. It names `hold_type` and `object`, rightly or
// not.
void release_checked(JNIEnv *env, Thread *thread, Hold *hold, HoldType hold_type, jobject object, jint mode);

// The end of a thread's critical get, as it is known before the JVM's release, which may run a collection.
typedef struct {
    int64_t time;
    Held held;
    int64_t active; // how long the thread worked or blocked, if the section was long
} SectionEnd;

// Call it just before the JVM's release. `elements` is what the JVM gave.
SectionEnd critical_ending(JNIEnv *env, const Thread *thread, HoldType hold_type, jobject object, const void *elements);

// And this just after.
void critical_leave(JNIEnv *env, Thread *thread, HoldType hold_type, jobject object, SectionEnd end);

// As guard_new, but also NULL if the current call site has spent its budget. Caller.unguarded counts those.
Guard *guard_within_budget(Caller *caller, const void *elements, size_t bytes, bool shared);

typedef enum { SAME_OBJECT, ANOTHER_OBJECT, STALE } Match;

// Whether `reference` names what a hold was taken from.
Match reference_match(JNIEnv *env, const Hold *hold, jobject reference);

// Whether `reference` names the array that is held critical at `elements`.
Match reference_match_critical(JNIEnv *env, jobject reference, const void *elements);

// Writes the stack from which the thread's section, or a recent one of the same caller, began. Each line is a frame:
// class, method, file and line number, between tabs.
void stuck_stack(JNIEnv *env, const Thread *thread, char *text, size_t size);

// For how long another thread's section, which began so many nanoseconds ago, has been stuck. A thread that only waits
// for a core is not.
int64_t stuck_time(const Thread *thread, int64_t nanos);

// Never returns. Keeps the ticker, and prints on standard error any section held for `nanos` that Java has not
// recorded.
void stuck_watch(JNIEnv *env, int64_t nanos);
