// The calls go straight to the kernel, since a preloaded allocator or an RDMA library may have replaced mmap.
#define _GNU_SOURCE
#include "pool.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CHUNK = 256 << 10, CACHE_LINE = 64 };

Watch watch;
THREAD_LOCAL Allocating allocating;
Pool block_pool, stack_pool;

static void *map(size_t size, int protection) {
    long pages = syscall(SYS_mmap, NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1L, 0L);
    return pages == -1 ? NULL : (void *)pages;
}

void *pages_take(size_t size) {
    return map(size, PROT_READ | PROT_WRITE);
}

void pages_give_back(void *pages, size_t size) {
    if (pages != NULL) {
        syscall(SYS_munmap, pages, size);
    }
}

bool pool_start(Pool *pool, int64_t limit) {
    const int64_t largest = INT64_C(8) << 32;
    if (pool->start == 0) {
        limit = limit < largest ? (limit + CHUNK - 1) / CHUNK * CHUNK : largest;
        pool->start = (uintptr_t)map((size_t)limit, PROT_NONE);
        pool->limit = pool->start == 0 ? 0 : limit;
        pool->used = 8; // no record has the index 0
    }
    return pool->start != 0;
}

// Two threads may do it at once, to the same effect.
static bool make_writable(Pool *pool, int64_t end) {
    int64_t known = LOAD_ACQUIRE(pool->writable), wanted = (end + CHUNK - 1) / CHUNK * CHUNK;
    if (known >= end) {
        return true;
    }
    int error = errno;
    bool done = syscall(SYS_mprotect, pool->start + (uintptr_t)known, wanted - known, PROT_READ | PROT_WRITE) == 0;
    errno = error;
    while (done && known < wanted && !COMPARE_AND_SET(pool->writable, known, wanted)) {
    }
    return done;
}

void *pool_take(Pool *pool, size_t size) {
    int64_t alignment = size % CACHE_LINE == 0 ? CACHE_LINE : 8;
    int64_t used = LOAD_RELAXED(pool->used), start;
    do {
        start = (used + alignment - 1) / alignment * alignment;
        if (start + (int64_t)size > pool->limit || !make_writable(pool, start + (int64_t)size)) {
            return NULL;
        }
    } while (!COMPARE_AND_SET(pool->used, used, start + (int64_t)size));
    return (void *)(pool->start + (uintptr_t)start);
}

// The word before a spare record has the index of the next.
static uint64_t *link_of(void *record) {
    return (uint64_t *)record - 1;
}

static uint64_t changed(uint64_t top, uint32_t index) {
    return ((top >> 32) + 1) << 32 | index;
}

void *spares_take(Spares *spares) {
    uint64_t top = LOAD_ACQUIRE(spares->top);
    for (void *record; (record = pool_record(spares->pool, (uint32_t)top)) != NULL;) {
        if (COMPARE_AND_SET(spares->top, top, changed(top, (uint32_t)LOAD_RELAXED(*link_of(record))))) {
            return record;
        }
    }
    uint64_t *link = pool_take(spares->pool, sizeof *link + spares->size);
    return link == NULL ? NULL : link + 1;
}

void spares_give(Spares *spares, void *record) {
    uint64_t top = LOAD_RELAXED(spares->top);
    do {
        STORE_RELAXED(*link_of(record), (uint32_t)top);
    } while (!COMPARE_AND_SET(spares->top, top, changed(top, pool_index(spares->pool, record))));
}
