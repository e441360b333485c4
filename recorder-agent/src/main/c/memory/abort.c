// HotSpot writes a crash log for a bad memory access, but none when the C library finds its heap corrupt and aborts.
// This writes one in the same layout, and then lets the process die as it would have.
#define _GNU_SOURCE
#include "../frames.h"
#include "allocator.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_FRAMES = 64, PATIENCE_SECONDS = 5 };

typedef struct {
    int count;
    const void *addresses[MOST_FRAMES];
} NativeStack;

// What glibc has printed before an abort of its own.
typedef struct {
    unsigned size;
    char text[];
} AbortMessage;

static char log_path[PATH_MAX];
static JavaVM *vm;
static pid_t process;
static AbortMessage **message;
static int log_file;

__attribute__((format(printf, 1, 2))) static void print(const char *format, ...) {
    static char line[4 * NAME];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line - 1, format, values);
    va_end(values);
    size_t length = strcspn(line, "\n");
    line[length] = '\n';
    ssize_t written = write(log_file, line, length + 1);
    (void)written;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *context) {
    NativeStack *stack = context;
    stack->addresses[stack->count++] = (const char *)_Unwind_GetIP(frame) - 1;
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static const void *library_of(const void *address) {
    Dl_info info;
    return dladdr(address, &info) != 0 ? info.dli_fbase : NULL;
}

// The JVM aborts too, after it has written its own log.
static bool is_jvms_own(const NativeStack *stack) {
    for (int i = 0; i < stack->count; i++) {
        const void *library = library_of(stack->addresses[i]);
        if (library != library_of(library_of) && library != library_of(getpid) && library != library_of(raise) &&
            library != NULL) {
            return library == library_of((*vm)->GetEnv) && (message == NULL || *message == NULL);
        }
    }
    return false;
}

static void print_native_frames(const NativeStack *stack) {
    print("Native frames:");
    for (int i = 0; i < stack->count; i++) {
        static Symbol symbol;
        if (library_of(stack->addresses[i]) != library_of(library_of) && os_symbol(stack->addresses[i], &symbol)) {
            print("C  [%s+0x%zx]  %s", symbol.library, symbol.offset + 1, symbol.function);
        }
    }
    print("%s", "");
}

static void print_java_frames(JNIEnv *env) {
    static jvmtiFrameInfo raw[MOST_FRAMES];
    static Frame frame;
    jint depth = 0;
    jvmtiThreadInfo thread;
    if ((*jvmti)->GetThreadInfo(jvmti, NULL, &thread) == JVMTI_ERROR_NONE) {
        print("Current thread (0x0):  JavaThread \"%s\" [_thread_in_native]", thread.name);
    }
    (*jvmti)->GetStackTrace(jvmti, NULL, 0, MOST_FRAMES, raw, &depth);
    print("Java frames:");
    for (jint i = 0; i < depth; i++) {
        if (frame_resolve(env, raw[i], &frame)) {
            print("at %s.%s(%s:%d)", frame.type, frame.method, frame.file, frame.line);
        }
    }
}

// Whatever the log has to wait for, the same signal comes again after a while, and is then fatal.
static bool start_timer(void) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGABRT};
    struct itimerspec delay = {.it_value.tv_sec = PATIENCE_SECONDS};
    int timer;
    return syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0 &&
           syscall(SYS_timer_settime, timer, 0, &delay, NULL) == 0;
}

static void write_log(void) {
    static NativeStack stack;
    _Unwind_Backtrace(add_frame, &stack);
    log_file = is_jvms_own(&stack) ? -1 : open(log_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (log_file < 0) {
        return;
    }
    print("#  SIGABRT (0x6) at pc=0x0, pid=%d, tid=%ld", (int)process, syscall(SYS_gettid));
    if (message != NULL && *message != NULL) {
        print("# Abort message: %s", (*message)->text);
    }
    print_native_frames(&stack);
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) == JNI_OK) {
        allocator_stand_in();
        print_java_frames(env);
    }
}

// A handler that was installed later may call this one. What happens to the signal is then up to that.
static void on_abort(int number) {
    struct sigaction now;
    if (sigaction(number, NULL, &now) == 0 && now.sa_handler == SIG_DFL) {
        if (getpid() == process && start_timer()) {
            write_log();
        }
        raise(number);
    }
}

// io.nativescope.recording.CrashLogs documents it.
JNIEXPORT void JNICALL Java_io_nativescope_recording_CrashLogs_logAbortsTo(JNIEnv *env, jclass type, jbyteArray path) {
    (void)type;
    jsize length = (*env)->GetArrayLength(env, path);
    struct sigaction before;
    if (length < PATH_MAX && jvmti != NULL && sigaction(SIGABRT, NULL, &before) == 0 &&
        (before.sa_handler == SIG_DFL || before.sa_handler == on_abort)) {
        (*env)->GetByteArrayRegion(env, path, 0, length, (jbyte *)log_path);
        log_path[length] = 0;
        (*env)->GetJavaVM(env, &vm);
        process = getpid();
        message = dlsym(RTLD_DEFAULT, "__abort_msg");
        struct sigaction action = {.sa_handler = on_abort, .sa_flags = SA_RESETHAND | SA_NODEFER | SA_ONSTACK};
        sigaction(SIGABRT, &action, NULL);
    }
}
