// What Linux and macOS share.
#define _GNU_SOURCE
#include "os.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define COARSE_CLOCK CLOCK_UPTIME_RAW_APPROX
#else
#define COARSE_CLOCK CLOCK_MONOTONIC_COARSE
#endif

void os_lock(Mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void os_unlock(Mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void os_at_thread_end(void (*end)(void *), void *record) {
    static pthread_key_t key;
    static bool has_key;
    has_key = has_key || pthread_key_create(&key, end) == 0;
    if (has_key) {
        pthread_setspecific(key, record);
    }
}

void *os_take_cache_lines(size_t size) {
    void *memory;
    size = (size + 63) / 64 * 64;
    return posix_memalign(&memory, 64, size) == 0 ? memset(memory, 0, size) : NULL;
}

int64_t os_read_clock(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int64_t os_coarse_clock(void) {
    return os_read_clock(COARSE_CLOCK);
}

int64_t os_precise_clock(void) {
    return os_read_clock(CLOCK_MONOTONIC);
}

void os_sleep_micros(unsigned micros) {
    nanosleep(&(struct timespec){micros / 1000000, micros % 1000000 * 1000L}, NULL);
}

void os_print(const char *text) {
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

void os_process_size(int64_t sizes[2]) {
    (void)sizes;
}
