// HotSpot writes a crash log for a bad memory access, but none when the C library finds its heap corrupt and aborts.
// A handler for SIGABRT writes one in the same layout, and then lets the process die as it would have.
// -XX:+ExitOnOutOfMemoryError leaves no trace but a line on standard output, so that goes into the same log.
// And as HotSpot logs the address of a bad access, a second file gets what is known of that.
#define _GNU_SOURCE

#include "../frames.h"
#include "allocator.h"
#include "gone.h"
#include "hotspot.h"
#include "redirect.h"
#include "unwind.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_FRAMES = 64, PATIENCE_SECONDS = 5, OWN_STACK = 256 << 10, ROOM_FOR_LIBRARIES = 1 << 20 };

// What glibc has printed before an abort of its own.
typedef struct {
    unsigned size;
    char text[];
} AbortMessage;

static char log_path[PATH_MAX], gone_path[PATH_MAX];
static long long jvm_id;
static JavaVM *vm;
static pid_t process;
static AbortMessage **message;
static int log_file;

// Of the thread that writes the log.
static Registers aborted_at;
static bool sent_by_itself;

__attribute__((format(printf, 1, 2))) static void print(const char *format, ...) {
    char line[4 * NAME];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line - 1, format, values);
    va_end(values);
    size_t length = strcspn(line, "\n");
    line[length] = '\n';
    ssize_t written = write(log_file, line, length + 1);
    (void)written;
}

// A JVM that has written its last snapshot has also removed its folder.
static bool open_log(void) {
    char *name = strrchr(log_path, '/');
    *name = 0;
    mkdir(log_path, 0777);
    *name = '/';
    log_file = open(log_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (log_file >= 0) {
        print("# JVM id: %lld", jvm_id);
    }
    return log_file >= 0;
}

OWN_FRAME static void log_bad_address(const char *digits, size_t count) {
    static char text[32 << 10];
    static bool began;
    if (!__atomic_exchange_n(&began, true, __ATOMIC_ACQ_REL)) {
        int error = errno;
        begin_busy();
        snprintf(text, sizeof text, "%.*s", (int)count, digits);
        int file = gone_describe(strtoull(text, NULL, 16), text, sizeof text)
                       ? open(gone_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644)
                       : -1;
        if (file >= 0) {
            ssize_t written = write(file, text, strlen(text));
            (void)written;
            close(file);
        }
        errno = error;
    }
}

// Only the JVM's own calls come here. It ends the process soon after it has written either of these.
static ssize_t write_for_jvm(int file, const void *bytes, size_t size) {
    static const char last_words[] = "Terminating due to java.lang.OutOfMemoryError: ";
    static const char bad_address[] = ", si_addr: 0x";
    size_t known = sizeof last_words - 1, before_digits = sizeof bad_address - 1;
    if (size == before_digits + 2 * sizeof(void *) && memcmp(bytes, bad_address, before_digits) == 0) {
        log_bad_address((const char *)bytes + before_digits, size - before_digits);
    }
    if ((file == STDOUT_FILENO || file == STDERR_FILENO) && size > known && size < NAME &&
        memcmp(bytes, last_words, known) == 0 && open_log()) {
        print("# Out of memory, pid=%d: %.*s", (int)getpid(), (int)(size - known), (const char *)bytes + known);
        close(log_file);
    }
    return write(file, bytes, size);
}

// The JVM aborts too, after it has written its own log.
static bool is_jvms_own(void) {
    Walk walk = {.registers = aborted_at};
    unwind_begin(&walk, (Range){0, 0});
    while (unwind_library(&walk) != NULL && unwind_library(&walk)->role == ROLE_RUNTIME && unwind_step(&walk)) {
    }
    return range_holds(watch.jvm, walk.registers.pc) && (message == NULL || *message == NULL);
}

static void print_native_frames(void) {
    Walk walk = {.registers = aborted_at};
    unwind_begin(&walk, (Range){0, 0});
    print("Native frames:");
    for (int i = 0; i < MOST_FRAMES && (i == 0 || unwind_step(&walk)); i++) {
        Symbol symbol;
        if (!range_holds(watch.self, walk.registers.pc) &&
            os_symbol((const char *)walk.registers.pc - 1, false, &symbol)) {
            print("C  [%s+0x%zx]  %s", symbol.library, symbol.offset + 1, symbol.function);
        }
    }
    print("%s", "");
}

static void print_libraries(void) {
    char bytes[4096];
    int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    print("Dynamic libraries:");
    for (ssize_t count; (count = read(maps, bytes, sizeof bytes)) > 0 && write(log_file, bytes, (size_t)count) > 0;) {
    }
    close(maps);
    print("%s", "");
}

static void print_java_frames(JNIEnv *env) {
    jvmtiFrameInfo raw[MOST_FRAMES];
    Frame frame;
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
static bool start_timer(int *timer) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGABRT};
    struct itimerspec delay = {.it_value.tv_sec = PATIENCE_SECONDS};
    return syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, timer) == 0 &&
           syscall(SYS_timer_settime, *timer, 0, &delay, NULL) == 0;
}

static void write_log(void) {
    if (is_jvms_own() || !open_log()) {
        return;
    }
    print("#  SIGABRT (0x6) at pc=0x0, pid=%d, tid=%ld", (int)process, syscall(SYS_gettid));
    if (message != NULL && *message != NULL) {
        print("# Abort message: %s", (*message)->text);
    }
    print_native_frames();
    print_libraries();
    // A signal from outside may have stopped the thread anywhere, and the JVM cannot walk such a stack.
    JNIEnv *env;
    if (sent_by_itself && (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) == JNI_OK) {
        print_java_frames(env);
    }
    close(log_file);
}

static const struct sigaction by_default = {.sa_handler = SIG_DFL};

static void end_as_if_killed(int number) {
    _exit(128 + number);
}

static void write_log_in_time(void) {
    int timer;
    if (start_timer(&timer)) {
        // The kernel never applies the default action to the first process of a container.
        if (process == 1) {
            sigaction(SIGABRT, &(struct sigaction){.sa_handler = end_as_if_killed}, NULL);
        }
        bool was_busy = begin_busy();
        allocating.aborting = true;
        stand_in_for_allocator();
        write_log();
        allocating.aborting = false;
        end_busy(was_busy);
        syscall(SYS_timer_delete, timer);
        sigaction(SIGABRT, &by_default, NULL);
    }
}

static void on_abort(int number, siginfo_t *info, void *context);

static const struct sigaction logging = {.sa_sigaction = on_abort, .sa_flags = SA_SIGINFO | SA_ONSTACK};

// It stands for the default action, however it is reached. The stack that it is given may be a very small one.
static void on_abort(int number, siginfo_t *info, void *context) {
    static _Alignas(16) char own_stack[OWN_STACK];
    static bool began;
    static struct sigaction before;
    static sigset_t only_abort;
    bool is_first = !__atomic_exchange_n(&began, true, __ATOMIC_ACQ_REL);
    sigaction(number, &by_default, is_first ? &before : NULL);
    sigaddset(&only_abort, number);
    pthread_sigmask(SIG_UNBLOCK, &only_abort, NULL);
    if (is_first && getpid() == process) {
        // Another handler that calls this one may have passed nothing but the number.
        if (before.sa_sigaction == on_abort && (before.sa_flags & SA_SIGINFO) != 0) {
            aborted_at = cpu_interrupted_registers(context);
            sent_by_itself = info->si_code == SI_TKILL && info->si_pid == process;
        } else {
            cpu_registers(&aborted_at);
        }
        cpu_call_on(own_stack + sizeof own_stack, write_log_in_time);
    }
    raise(number);
}

// What a library does with SIGABRT depends on the handler that it finds. So these two show ours as the default action,
// and put ours back when they are asked for that.
typedef void Handler(int);
static int (*real_sigaction)(int, const struct sigaction *, struct sigaction *);
static Handler *(*real_signal)(int, Handler *);

static bool stands_for_default(int number) {
    return number == SIGABRT && LOAD_ACQUIRE(process) != 0;
}

static int hook_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    if (!stands_for_default(number)) {
        return real_sigaction(number, action, old);
    }
    int result = real_sigaction(number, action != NULL && action->sa_handler == SIG_DFL ? &logging : action, old);
    if (result == 0 && old != NULL && old->sa_sigaction == on_abort) {
        *old = by_default;
    }
    return result;
}

static Handler *hook_signal(int number, Handler *handler) {
    Handler *old = real_signal(number, handler);
    if (stands_for_default(number) && handler == SIG_DFL) {
        sigaction(number, &logging, NULL);
    }
    return old == logging.sa_handler ? SIG_DFL : old;
}

void abort_prepare(void) {
    static const Redirect redirects[] = {{"sigaction", hook_sigaction, &real_sigaction, IF_DEFINED, false, NULL},
                                         {"signal", hook_signal, &real_signal, IF_DEFINED, false, NULL}};
    redirect_add(redirects, sizeof redirects / sizeof *redirects);
}

static bool copy_path(JNIEnv *env, jbyteArray path, char *copy) {
    jsize length = (*env)->GetArrayLength(env, path);
    if (length < PATH_MAX) {
        (*env)->GetByteArrayRegion(env, path, 0, length, (jbyte *)copy);
        copy[length] = 0;
    }
    return length < PATH_MAX;
}

// io.nativescope.recording.CrashLogs documents it.
JNIEXPORT void JNICALL Java_io_nativescope_recording_CrashLogs_logDeathsTo(JNIEnv *env, jclass type UNUSED,
                                                                           jbyteArray path, jbyteArray of_gone_memory,
                                                                           jlong id) {
    if (!copy_path(env, path, log_path) || !copy_path(env, of_gone_memory, gone_path) || jvmti == NULL ||
        (watch.self.end == 0 && !libraries_start(hotspot_function(), ROOM_FOR_LIBRARIES))) {
        return;
    }
    jvm_id = id;
    Loaded jvm;
    if (loaded_at(watch.jvm.start, &jvm)) {
        redirect_only_in(&jvm, "write", write_for_jvm);
    }
    struct sigaction before;
    if (sigaction(SIGABRT, NULL, &before) == 0 && (before.sa_handler == SIG_DFL || before.sa_sigaction == on_abort)) {
        (*env)->GetJavaVM(env, &vm);
        message = dlsym(RTLD_DEFAULT, "__abort_msg");
        STORE_RELEASE(process, getpid());
        sigaction(SIGABRT, &logging, NULL);
    }
}
