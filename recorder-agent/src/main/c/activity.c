#define _GNU_SOURCE
#include "activity.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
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

void activity_start(void) {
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

static int64_t read_nanos(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

// The second of the file's three numbers.
static int64_t read_wait_for_core(void) {
    char text[80] = {0};
    int file = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return -1;
    }
    const char *space = read(file, text, sizeof text - 1) > 0 && text[0] != '0' ? strchr(text, ' ') : NULL;
    close(file);
    return space == NULL ? -1 : strtoll(space, NULL, 10);
}

Activity activity_read(void) {
    int callers_errno = errno;
    struct rusage usage = {0};
    Activity now = {.pause_mark = has_sleeper ? read_nanos(sleepers_clock) : 0};
    now.worked = read_nanos(CLOCK_THREAD_CPUTIME_ID);
    getrusage(RUSAGE_THREAD, &usage);
    now.sleeps = usage.ru_nvcsw;
    now.preemptions = usage.ru_nivcsw;
    now.began = read_nanos(CLOCK_MONOTONIC);
    now.waited_for_core = read_wait_for_core();
    now.ended = read_nanos(CLOCK_MONOTONIC);
    errno = callers_errno;
    return now;
}

int64_t activity_since(const Activity *earlier) {
    Activity now = activity_read();
    int64_t worked = now.worked - earlier->worked;
    if (now.sleeps == earlier->sleeps || now.pause_mark != earlier->pause_mark) {
        return worked;
    }
    // The readings themselves are left out, so that a wait for a core during one cannot count as time blocked.
    int64_t passed = now.began - earlier->ended;
    if (now.waited_for_core < 0 || earlier->waited_for_core < 0) {
        return now.preemptions == earlier->preemptions ? passed : worked;
    }
    return passed - (now.waited_for_core - earlier->waited_for_core);
}
