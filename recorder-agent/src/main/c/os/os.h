// All that the JNI hooks need of the operating system. The hooks on the allocator are for Linux alone, and have cpu.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
typedef struct {
    void *lock;
} Mutex;
#define MUTEX_INITIALIZER \
    { NULL }
#else
#include <pthread.h>
#include <time.h>
typedef pthread_mutex_t Mutex;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
int64_t os_read_clock(clockid_t clock);
#endif

// With glibc, any other model may allocate at a thread's first access, inside a hook. musl refuses this one in a
// library that is loaded late, and allocates at the load.
#ifdef __GLIBC__
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#else
#define THREAD_LOCAL __thread
#endif

// Other threads read a thread's fields as it runs, and can do with values that are a moment old.
#define LOAD_RELAXED(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define STORE_RELAXED(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELAXED)

// For a field that says that others may now be read. x86-64 keeps that order anyway, and arm64 does not.
#define LOAD_ACQUIRE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define STORE_RELEASE(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELEASE)

#define UNUSED __attribute__((unused))

void os_lock(Mutex *mutex);
void os_unlock(Mutex *mutex);

// Has `end` called with `record` when the current thread ends. Call it under a lock, and always with the same function.
void os_at_thread_end(void (*end)(void *), void *record);

// Returns zeroed memory at the start of a cache line, which is never freed, or NULL.
void *os_take_cache_lines(size_t size);

// In nanoseconds. The coarse clock costs a quarter of the precise one, and has steps of some milliseconds.
int64_t os_coarse_clock(void);
int64_t os_precise_clock(void);

void os_sleep_micros(unsigned micros);

// Writes to standard error, with no buffer and no lock.
void os_print(const char *text);

// Has the C library leave its messages in English on the calling thread, where it would read the environment otherwise.
void os_use_untranslated_messages(void);

// Calls `visit` with the path and the start of the library that holds an address, and whether that is a JVMTI agent. It
// takes none of the dynamic linker's locks, where the system allows that.
typedef void LibraryVisitor(const char *path, const void *start, bool is_agent, void *context);
void os_visit_library(const void *address, LibraryVisitor *visit, void *context);

typedef struct {
    char library[256];  // its file's name
    char function[512]; // may be empty
    size_t offset;      // from the library's start
} Symbol;

// Returns false if no library holds the address. It takes the dynamic linker's lock. Only on Linux, and without
// `as_exported`, are inner functions known and names demangled.
bool os_symbol(const void *address, bool as_exported, Symbol *symbol);

// What the system has counted for a thread at some time. Times are in nanoseconds.
typedef struct {
    int64_t began, ended; // of the reading
    int64_t worked;
    int64_t waited_for_core; // negative if the system does not say
    int64_t sleeps;          // always 0 if it does not say, and then only work counts as activity
    int64_t preemptions;
    int64_t pause_mark; // changes whenever the whole process is stopped
    int64_t thread;
} Activity;

// Call it once, before os_activity.
void os_start(void);

// Reads the calling thread's counts, which takes some microseconds.
Activity os_activity(void);

// How long another thread has worked since its reading, if it is running or waits for a core. Negative if it is
// blocked, or if the system does not say.
int64_t os_work_of_runnable(const Activity *earlier);

// Allocates a file's blocks without changing its length, where that can be done. Returns false only for lack of space.
bool os_reserve_disk(const char *path, int64_t from, int64_t bytes);

// The process's resident bytes, and the private ones among them. Both stay 0 where Java can read them from a file.
void os_process_size(int64_t sizes[2]);
