#define _GNU_SOURCE
#include "pool.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CHUNK = 256 << 10 };

Watch watch;
THREAD_LOCAL Allocating allocating;
Pool block_pool = {.mutex = PTHREAD_MUTEX_INITIALIZER};
Pool stack_pool = {.mutex = PTHREAD_MUTEX_INITIALIZER};

// Not through mmap, which a preloaded allocator may have replaced.
void *pages_take(size_t size) {
    long pages =
        syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1L, 0L);
    return pages == -1 ? NULL : (void *)pages;
}

void pages_give_back(void *pages, size_t size) {
    if (pages != NULL) {
        syscall(SYS_munmap, pages, size);
    }
}

void *pool_take(Pool *pool, size_t size) {
    size = (size + 7) / 8 * 8;
    void *record = NULL;
    pthread_mutex_lock(&pool->mutex);
    if (pool->rest.end - pool->rest.start < size && pool->used < pool->limit) {
        uintptr_t chunk = (uintptr_t)pages_take(CHUNK);
        pool->rest = (Range){chunk, chunk == 0 ? 0 : chunk + CHUNK};
    }
    if (pool->rest.end - pool->rest.start >= size) {
        record = (void *)pool->rest.start;
        pool->rest.start += size;
        STORE_RELAXED(pool->used, pool->used + (int64_t)size);
    }
    pthread_mutex_unlock(&pool->mutex);
    return record;
}
