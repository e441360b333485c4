#define _GNU_SOURCE
#include "os.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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

Activity os_activity(void) {
    int callers_errno = errno;
    struct rusage usage = {0};
    Activity now = {.pause_mark = has_sleeper ? os_read_clock(sleepers_clock) : 0};
    now.worked = os_read_clock(CLOCK_THREAD_CPUTIME_ID);
    getrusage(RUSAGE_THREAD, &usage);
    now.sleeps = usage.ru_nvcsw;
    now.preemptions = usage.ru_nivcsw;
    now.began = os_read_clock(CLOCK_MONOTONIC);
    now.waited_for_core = read_wait_for_core();
    now.ended = os_read_clock(CLOCK_MONOTONIC);
    errno = callers_errno;
    return now;
}

// Looks for a JVMTI agent's entry points among the library's symbols. dlsym would take a lock that the thread may not.
static bool is_agent(const struct dl_phdr_info *library) {
    uintptr_t names = 0;
    size_t size = 0;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type != PT_DYNAMIC) {
            continue;
        }
        const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++) {
            names = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : names;
            size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
        }
    }
    // Some dynamic linkers relocate this address, and some do not.
    const void *text = (const void *)(names < library->dlpi_addr ? names + library->dlpi_addr : names);
    return names != 0 && (memmem(text, size, "Agent_OnLoad", sizeof "Agent_OnLoad") != NULL ||
                          memmem(text, size, "Agent_OnAttach", sizeof "Agent_OnAttach") != NULL);
}

typedef struct {
    uintptr_t address;
    void (*visit)(const char *path, bool is_agent, void *context);
    void *context;
} Search;

static int visit_if_holder(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    const Search *search = context;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            search->address - (library->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            search->visit(library->dlpi_name, is_agent(library), search->context);
            return 1;
        }
    }
    return 0;
}

void os_visit_library(const void *address, void (*visit)(const char *path, bool is_agent, void *context),
                      void *context) {
    dl_iterate_phdr(visit_if_holder, &(Search){(uintptr_t)address, visit, context});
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
