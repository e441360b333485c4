// Critical sections that are still held. Nothing here allocates on the Java heap, which they may have blocked.
#include "hooks.h"

#include "frames.h"

#include <stdio.h>
#include <string.h>

static void write_stack(JNIEnv *env, const Thread *thread, const char *format, char *text, size_t size) {
    const SectionStack *stack = __atomic_load_n(&LOAD_RELAXED(thread->stats)->stack, __ATOMIC_ACQUIRE);
    size_t used = 0;
    text[0] = 0;
    for (jint i = 0; stack != NULL && i < LOAD_RELAXED(stack->depth) && used + 4 * NAME < size; i++) {
        Frame frame;
        if (frame_resolve(env, stack->frames[i], &frame)) {
            used +=
                (size_t)snprintf(text + used, size - used, format, frame.type, frame.method, frame.file, frame.line);
        }
    }
}

void stuck_stack(JNIEnv *env, const Thread *thread, char *text, size_t size) {
    write_stack(env, thread, FRAME_LINE, text, size);
}

int64_t stuck_time(const Thread *thread, int64_t nanos) {
    enum { WORTH_ASKING = 100000000 };
    int64_t worked = nanos < WORTH_ASKING ? -1 : os_work_of_runnable(&thread->activity);
    return worked >= 0 && worked < nanos ? worked : nanos;
}

static void print_stuck_section(JNIEnv *env, const Thread *thread, int64_t nanos) {
    char caller[2 * NAME], stack[8192], message[sizeof caller + sizeof stack + NAME];
    caller_describe(LOAD_RELAXED(LOAD_RELAXED(thread->stats)->caller), false, caller, sizeof caller);
    for (char *c = caller; *c != 0; c++) {
        *c = (unsigned char)*c < ' ' ? ' ' : *c;
    }
    write_stack(env, thread, "\tat %s.%s(%s:%d)\n", stack, sizeof stack);
    snprintf(message, sizeof message,
             "nativescope: a JNI critical section has been held for %lld s by %s, and the JVM can no longer record\n%s",
             (long long)(nanos / 1000000000), caller, stack);
    os_print(message);
}

static int64_t count_sections(void) {
    int64_t count = 0;
    for (Thread *thread = threads_first(); thread != NULL; thread = thread->next) {
        for (int i = 0; i < CALLERS_A_THREAD; i++) {
            count += LOAD_RELAXED(thread->all_stats[i].sections);
        }
    }
    return count;
}

// To the JVM a thread in sleep() is running native code: JFR would sample it, and an exit would wait 300 ms for it.
static void wait_one_second(void) {
    static jrawMonitorID monitor;
    if (monitor == NULL && (*jvmti)->CreateRawMonitor(jvmti, "nativescope", &monitor) != JVMTI_ERROR_NONE) {
        os_sleep_micros(1000000);
        return;
    }
    (*jvmti)->RawMonitorEnter(jvmti, monitor);
    (*jvmti)->RawMonitorWait(jvmti, monitor, 1000);
    (*jvmti)->RawMonitorExit(jvmti, monitor);
}

// Lets a second pass. Waking to tick costs about as much as reading the clock for BUSY sections.
static void pass_second(void) {
    enum { BUSY = 500000, TICKS = 250 };
    static int64_t before;
    int64_t count = count_sections();
    if (count - before < BUSY) {
        STORE_RELAXED(ticker.time, 0);
        wait_one_second();
    } else {
        for (int tick = 0; tick < TICKS; tick++) {
            STORE_RELAXED(ticker.previous, ticker.time);
            STORE_RELAXED(ticker.time, os_coarse_clock());
            os_sleep_micros(1000000 / TICKS);
        }
    }
    before = count;
}

void stuck_watch(JNIEnv *env, int64_t nanos) {
    for (;;) {
        pass_second();
        for (Thread *thread = threads_first(); thread != NULL; thread = thread->next) {
            int64_t time = now();
            bool inside = thread_in_critical(thread);
            int64_t since = LOAD_RELAXED(thread->since);
            if (inside && stuck_time(thread, time - since) >= nanos && LOAD_RELAXED(thread->reported_since) != since) {
                STORE_RELAXED(thread->reported_since, since);
                print_stuck_section(env, thread, time - since);
            }
        }
    }
}

// The native methods of io.nativescope.recording.Shutdown, which documents them.
static Activity writer;
static bool has_writer;

JNIEXPORT void JNICALL Java_io_nativescope_recording_Shutdown_noteWriter(JNIEnv *env UNUSED, jclass type UNUSED) {
    writer = os_activity();
    STORE_RELEASE(has_writer, true);
}

JNIEXPORT jboolean JNICALL Java_io_nativescope_recording_Shutdown_writerWaitsDuringASection(JNIEnv *env UNUSED,
                                                                                            jclass type UNUSED) {
    const Thread *thread = threads_first();
    while (thread != NULL && !thread_in_critical(thread)) {
        thread = thread->next;
    }
    return thread != NULL && (!LOAD_ACQUIRE(has_writer) || os_work_of_runnable(&writer) < 0);
}
