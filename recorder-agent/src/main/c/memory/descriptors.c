// The kernel gives a number to one owner at a time. So a hook that writes after the open, or before the close, has the
// number's entry to itself.
#define _GNU_SOURCE
#include "descriptors.h"

#include "allocator.h"
#include "hotspot.h"
#include "late.h"
#include "redirect.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST = 1 << 20, HAS_BLOCK = 0x80, COUNTED_APART = 256, LONGEST_GAP = 256, FEW = 8 };

// Each descriptor's sort, perhaps with HAS_BLOCK, or 0 if its open was not seen.
static uint8_t entries[MOST];
static int highest;
static int64_t refused;

// From this number on, an open is worth the time that it takes to tell its Java line.
static int worth_a_look = COUNTED_APART / 4;

// The last counts for all higher numbers.
static struct { _Alignas(64) int64_t of_sort[DESCRIPTOR_SORTS]; } opens[COUNTED_APART + 1];

static void count_open(int descriptor, Sort sort) {
    if (descriptor < COUNTED_APART) {
        int64_t *own = &opens[descriptor].of_sort[sort - SORT_FILE];
        STORE_RELAXED(*own, LOAD_RELAXED(*own) + 1);
    } else {
        __atomic_add_fetch(&opens[COUNTED_APART].of_sort[sort - SORT_FILE], 1, __ATOMIC_RELAXED);
    }
}

// All of Java's opens of a file have one caller, and a busy line must not hide a leak beside it. The depth of the stack
// tells most lines apart, which is enough while none leaves descriptors without a stack.
static uint64_t place_of(int descriptor, const void *caller) {
    uint64_t line = (uintptr_t)pthread_self() - (uintptr_t)&descriptor;
    if (!watch.exact && descriptor >= LOAD_RELAXED(worth_a_look)) {
        int error = errno;
        line = hotspot_hash_of_line();
        errno = error;
    }
    return hash_more(scatter((uintptr_t)caller), line);
}

static uintptr_t address_of(int descriptor) {
    return made_up_address(OF_A_DESCRIPTOR, (uint64_t)descriptor);
}

OWN_FRAME static void record(int descriptor, Sort sort, uint64_t weight, const void *caller) {
    int error = errno;
    bool was_busy = begin_busy();
    Block block = block_new(address_of(descriptor), 0, weight, sort);
    sampling_record(&block, caller);
    end_busy(was_busy);
    errno = error;
}

static int opened(int descriptor, Sort sort, const void *caller) {
    if (descriptor < 0 && errno == EMFILE) {
        __atomic_add_fetch(&refused, 1, __ATOMIC_RELAXED);
    }
    if (descriptor < 0 || descriptor >= MOST || !LOAD_ACQUIRE(watch.on)) {
        return descriptor;
    }
    if ((LOAD_RELAXED(entries[descriptor]) & HAS_BLOCK) != 0) {
        blocks_discard(address_of(descriptor));
    }
    if (allocating.busy || range_holds(watch.jvm, (uintptr_t)caller)) {
        STORE_RELAXED(entries[descriptor], 0);
        return descriptor;
    }
    uint64_t weight = sampling_weigh_call(place_of(descriptor, caller));
    if (weight != 0) {
        record(descriptor, sort, weight, caller);
    }
    STORE_RELAXED(entries[descriptor], (uint8_t)(sort | (weight != 0 ? HAS_BLOCK : 0)));
    if (descriptor > LOAD_RELAXED(highest)) {
        STORE_RELAXED(highest, descriptor);
    }
    count_open(descriptor, sort);
    return descriptor;
}

static void closing(int descriptor, const void *caller) {
    uint8_t entry = descriptor >= 0 && descriptor < MOST ? LOAD_RELAXED(entries[descriptor]) : 0;
    if (entry != 0) {
        STORE_RELAXED(entries[descriptor], 0);
    }
    if ((entry & HAS_BLOCK) != 0) {
        late_forget((const void *)address_of(descriptor), caller);
    }
}

static Sort sort_of_copy(long original) {
    int sort = (unsigned)original < MOST ? LOAD_RELAXED(entries[(unsigned)original]) & ~HAS_BLOCK : 0;
    return sort != 0 ? (Sort)sort : SORT_OTHER_DESCRIPTOR;
}

static int opened_pair(int result, const int *pair, Sort sort, const void *caller) {
    opened(result == 0 ? pair[0] : -1, sort, caller);
    if (result == 0) {
        opened(pair[1], sort, caller);
    }
    return result;
}

// A stream in memory has no descriptor, which is an error to ask for.
static int descriptor_of(FILE *stream) {
    int error = errno, descriptor = stream == NULL ? -1 : fileno_unlocked(stream);
    errno = error;
    return descriptor;
}

// No function here takes more than four arguments, all of them in registers.
typedef int Open(long, long, long, long);

// clang-format off
#define OPENERS(X) \
    X(open, SORT_FILE) X(open64, SORT_FILE) X(openat, SORT_FILE) X(openat64, SORT_FILE) X(creat, SORT_FILE) X(creat64, SORT_FILE) \
    X(__open_2, SORT_FILE) X(__open64_2, SORT_FILE) X(__openat_2, SORT_FILE) X(__openat64_2, SORT_FILE) \
    X(mkstemp, SORT_FILE) X(mkstemp64, SORT_FILE) X(mkostemp, SORT_FILE) X(memfd_create, SORT_FILE) X(shm_open, SORT_FILE) \
    X(socket, SORT_SOCKET) X(accept, SORT_SOCKET) X(accept4, SORT_SOCKET) \
    X(epoll_create, SORT_SELECTOR) X(epoll_create1, SORT_SELECTOR) X(dup, sort_of_copy(a)) \
    X(eventfd, SORT_OTHER_DESCRIPTOR) X(timerfd_create, SORT_OTHER_DESCRIPTOR) \
    X(inotify_init, SORT_OTHER_DESCRIPTOR) X(inotify_init1, SORT_OTHER_DESCRIPTOR)
#define PAIR_OPENERS(X) X(pipe, SORT_PIPE, a) X(pipe2, SORT_PIPE, a) X(socketpair, SORT_SOCKET, d)
#define STREAM_OPENERS(X) X(fopen, ) X(fopen64, ) X(tmpfile, ) X(tmpfile64, )
#define CONTROLS(X) X(fcntl, ) X(fcntl64, )

#define OPENER(name, sort)                                                          \
    static Open *real_##name;                                                       \
    static int hook_##name(long a, long b, long c, long d) {                        \
        return opened(real_##name(a, b, c, d), sort, CALLER);                       \
    }
#define PAIR_OPENER(name, sort, pair)                                               \
    static Open *real_##name;                                                       \
    static int hook_##name(long a, long b, long c, long d) {                        \
        return opened_pair(real_##name(a, b, c, d), (int *)pair, sort, CALLER);     \
    }
#define STREAM_OPENER(name, unused)                                                 \
    static FILE *(*real_##name)(long, long);                                        \
    static FILE *hook_##name(long a, long b) {                                      \
        FILE *stream = real_##name(a, b);                                           \
        opened(descriptor_of(stream), SORT_FILE, CALLER);                           \
        return stream;                                                              \
    }
#define CONTROL(name, unused)                                                       \
    static Open *real_##name;                                                       \
    static int hook_##name(long a, long b, long c, long d) {                        \
        return (int)b == F_DUPFD || (int)b == F_DUPFD_CLOEXEC                       \
                   ? opened(real_##name(a, b, c, d), sort_of_copy(a), CALLER)       \
                   : real_##name(a, b, c, d);                                       \
    }

OPENERS(OPENER)
PAIR_OPENERS(PAIR_OPENER)
STREAM_OPENERS(STREAM_OPENER)
CONTROLS(CONTROL)
// clang-format on

static DIR *(*real_opendir)(const char *);
static int (*real_close)(int), (*real_fclose)(FILE *), (*real_closedir)(DIR *);

static DIR *hook_opendir(const char *path) {
    DIR *folder = real_opendir(path);
    opened(folder == NULL ? -1 : dirfd(folder), SORT_FILE, CALLER);
    return folder;
}

static int hook_close(int descriptor) {
    closing(descriptor, CALLER);
    return real_close(descriptor);
}

static int hook_fclose(FILE *stream) {
    closing(descriptor_of(stream), CALLER);
    return real_fclose(stream);
}

static int hook_closedir(DIR *folder) {
    closing(folder == NULL ? -1 : dirfd(folder), CALLER);
    return real_closedir(folder);
}

// None counts as one that frees: those get their new addresses first, and there may be room for only a few.
#define REDIRECT(name, ...) {#name, hook_##name, &real_##name, IF_DEFINED, false, NULL},

void descriptors_prepare(void) {
    // clang-format off
    static const Redirect redirects[] = {
        REDIRECT(close, ) REDIRECT(fclose, ) REDIRECT(closedir, ) REDIRECT(opendir, )
        OPENERS(REDIRECT) PAIR_OPENERS(REDIRECT) STREAM_OPENERS(REDIRECT) CONTROLS(REDIRECT)
    };
    // clang-format on
    redirect_add(redirects, sizeof redirects / sizeof *redirects);
}

// Another thread may open the number just after it was found closed. At worst that descriptor loses its stack.
static void count_closed(int descriptor, uint8_t entry) {
    if (entry != 0 && COMPARE_AND_SET(entries[descriptor], entry, 0) && (entry & HAS_BLOCK) != 0) {
        blocks_discard(address_of(descriptor));
    }
}

// The kernel gives out the lowest free number, so there are no open ones far beyond the last.
DescriptorCounts descriptors_count(void) {
    struct rlimit limit = {0, 0};
    getrlimit(RLIMIT_NOFILE, &limit);
    DescriptorCounts counts = {.limit = limit.rlim_cur < INT64_MAX ? (int64_t)limit.rlim_cur : 0};
    int last = LOAD_RELAXED(highest), last_open = 0, unsampled = 0;
    for (int descriptor = 0; descriptor <= last + LONGEST_GAP && descriptor < MOST; descriptor++) {
        uint8_t entry = LOAD_RELAXED(entries[descriptor]);
        if (entry == 0 && descriptor > last_open + LONGEST_GAP) {
            continue;
        }
        if (syscall(SYS_fcntl, descriptor, F_GETFD) < 0) {
            count_closed(descriptor, entry);
            continue;
        }
        last_open = descriptor;
        last = descriptor > last ? descriptor : last;
        counts.open++;
        unsampled += entry != 0 && (entry & HAS_BLOCK) == 0;
        if ((entry & HAS_BLOCK) == 0) {
            ++*(entry == 0 ? &counts.unseen : &counts.unsampled[entry - SORT_FILE]);
        }
    }
    for (int i = 0; i < (COUNTED_APART + 1) * DESCRIPTOR_SORTS; i++) {
        counts.opened[i % DESCRIPTOR_SORTS] += LOAD_RELAXED(opens[i / DESCRIPTOR_SORTS].of_sort[i % DESCRIPTOR_SORTS]);
    }
    STORE_RELAXED(worth_a_look, unsampled >= FEW ? 0 : (int)counts.open + FEW);
    return counts;
}

int64_t descriptors_refused(void) {
    return LOAD_RELAXED(refused);
}
