// The JVM as the hooks see it: its own functions, the agent's settings, and the calls up into Java.
#pragma once

#include "threads.h"

typedef struct {
    bool checking;
    bool attached;       // something may have been taken before the hooks were in place
    bool jvm_checks;     // -Xcheck:jni copies critical arrays itself, and complains of any call inside a section
    int64_t max_guard;   // the largest array to guard, in bytes, or -1
    int64_t report_from; // sections that last this many nanoseconds are reported to Java
} Settings;

extern Settings settings;
extern struct JNINativeInterface_ real;
extern jvmtiEnv *jvmti;

extern const uint8_t element_bytes[HOLD_DOUBLE + 1];

// While sections are so frequent that even the coarse clock costs too much, the watchdog copies it here. Otherwise
// `time` is 0.
typedef struct {
    _Alignas(64) int64_t time;
    int64_t previous;
} Ticker;

extern Ticker ticker;

static inline int64_t now(void) {
    int64_t time = LOAD_RELAXED(ticker.time);
    return __builtin_expect(time != 0, 1) ? time : os_coarse_clock();
}

bool jvm_connect(JNIEnv *env, jclass upcalls);

// The current thread's, or NULL if it is not attached.
JNIEnv *jvm_own_env(void);

// Any class that has been initialised, for a function that wants one and has no use for it.
jclass jvm_some_class(void);

// Whether an object is an array of this HoldType, or of OF_REFERENCES.
bool jvm_is_array_of(JNIEnv *env, jobject object, uint8_t type);

// Returns the HoldType of a primitive array's elements, or UNKNOWN_TYPE.
uint8_t jvm_array_type(JNIEnv *env, jobject array);

// What a section held: an array's HoldType, HOLD_CHARS for a string or UNKNOWN_TYPE, and its length.
typedef struct {
    uint8_t type;
    jsize length;
} Held;

Held jvm_describe_array(JNIEnv *env, jarray array);

// Has Java take the caller's stack, and returns the site's id, or -1 if it cannot.
int32_t jvm_take_site(JNIEnv *env, Thread *thread, HoldKind kind, const Caller *caller, int shift);

void jvm_report_section(JNIEnv *env, Thread *thread, Held held, int64_t nanos, int64_t active);

// Keeps a fault until jvm_report_faults. A count of 0 stands for 1.
void jvm_note(Thread *thread, Fault fault);

// Does nothing inside a critical section, where Java must not run.
void jvm_report_faults(JNIEnv *env, Thread *thread, Caller *caller);

// Reports a call with another thread's JNIEnv. A thread that has none is attached meanwhile.
void jvm_report_other_env(const JNIEnv *other, Thread *thread, Caller *caller, const char *function, int64_t count);

// Has faults reported with the current thread's native stack, which `describe` writes as in NativeStackEvent.java.
typedef void StackDescriber(char *text, size_t size);
void jvm_describe_stacks_with(StackDescriber *describe);

// Notes a JNI call that has no place in a critical section.
static inline void jvm_note_call(Thread *thread, const char *function, const void *address) {
    if (settings.checking && thread != NULL && thread_in_critical(thread) && !caller_of(address)->in_jdk) {
        jvm_note(thread, (Fault){.problem = CALL_IN_CRITICAL, .hold_type = HOLD_CRITICAL_ARRAY, .function = function});
    }
}
