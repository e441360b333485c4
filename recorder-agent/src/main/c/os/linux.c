#define _GNU_SOURCE
#include "os.h"

#include "loaded.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

// To the kernel a stopped thread sleeps like any other. This one never wakes, so it uses time only to stop and go on.
static clockid_t sleepers_clock;
static bool has_sleeper;

static void *sleep_for_ever(void *unused) {
    for (;;) {
        pause();
    }
    return unused;
}

void os_start(void) {
    sigset_t all, before;
    pthread_t sleeper;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&sleeper, NULL, sleep_for_ever, NULL) == 0) {
        pthread_setname_np(sleeper, "nativescope-nap");
        has_sleeper = pthread_getcpuclockid(sleeper, &sleepers_clock) == 0;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool read_about_thread(int64_t thread, const char *name, char *text, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%lld/%s", (long long)thread, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? -1 : read(file, text, size - 1);
    if (file >= 0) {
        close(file);
    }
    text[length < 0 ? 0 : length] = 0;
    return length > 0;
}

// The file has the time worked, and then the time waited. Both are 0 where the kernel does not count them.
static int64_t read_wait_for_core(int64_t thread) {
    char text[80];
    const char *space =
        read_about_thread(thread, "schedstat", text, sizeof text) && text[0] != '0' ? strchr(text, ' ') : NULL;
    return space == NULL ? -1 : strtoll(space, NULL, 10);
}

int64_t os_work_of_runnable(const Activity *earlier) {
    char text[80];
    const char *after_name = read_about_thread(earlier->thread, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    bool is_runnable = after_name != NULL && strncmp(after_name, ") R", 3) == 0;
    if (!is_runnable || !read_about_thread(earlier->thread, "schedstat", text, sizeof text) || text[0] == '0') {
        return -1;
    }
    // The file lags the thread's own clock by up to a tick.
    int64_t worked = strtoll(text, NULL, 10) - earlier->worked;
    return worked > 0 ? worked : 0;
}

Activity os_activity(void) {
    int callers_errno = errno;
    struct rusage usage = {0};
    Activity now = {.pause_mark = has_sleeper ? os_read_clock(sleepers_clock) : 0};
    now.thread = syscall(SYS_gettid);
    now.worked = os_read_clock(CLOCK_THREAD_CPUTIME_ID);
    getrusage(RUSAGE_THREAD, &usage);
    now.sleeps = usage.ru_nvcsw;
    now.preemptions = usage.ru_nivcsw;
    now.began = os_read_clock(CLOCK_MONOTONIC);
    now.waited_for_core = read_wait_for_core(now.thread);
    now.ended = os_read_clock(CLOCK_MONOTONIC);
    errno = callers_errno;
    return now;
}

// This locale is built in, so nothing is allocated or looked up.
void os_use_untranslated_messages(void) {
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

// Looks for a JVMTI agent's entry points among the library's symbols. dlsym would take a lock that the thread may not.
static bool is_agent(const Loaded *library) {
    const void *names = loaded_table(library, DT_STRTAB);
    size_t size = loaded_value(library, DT_STRSZ);
    return names != NULL && (memmem(names, size, "Agent_OnLoad", sizeof "Agent_OnLoad") != NULL ||
                             memmem(names, size, "Agent_OnAttach", sizeof "Agent_OnAttach") != NULL);
}

void os_visit_library(const void *address, LibraryVisitor *visit, void *context) {
    int callers_errno = errno;
    Loaded library;
    if (loaded_at((uintptr_t)address, &library)) {
        visit(library.path, (const void *)(loaded_range(&library).start / SMALLEST_PAGE * SMALLEST_PAGE),
              is_agent(&library), context);
    }
    errno = callers_errno;
}

bool os_reserve_disk(const char *path, int64_t from, int64_t bytes) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return true;
    }
    int error = fallocate(file, FALLOC_FL_KEEP_SIZE, from, bytes) == 0 ? 0 : errno;
    close(file);
    return error != ENOSPC && error != EDQUOT;
}
