// Memory for the watch's records. It comes straight from the kernel, so the application's heap keeps its layout.
#pragma once

#include "watch.h"

typedef struct {
    uintptr_t start;
    int64_t limit, used;
    int64_t writable; // the rest is only reserved

} Pool;

// The first holds blocks and calls, and the second libraries and stacks.
extern Pool block_pool, stack_pool;

// Reserves a pool's addresses, unless it has some. Returns false if it cannot.
bool pool_start(Pool *pool, int64_t limit);

// Returns zeroed memory that is never given back, or NULL past the pool's limit.
void *pool_take(Pool *pool, size_t size);

// Half a word is enough to tell where in a pool a record lies. 0 stands for NULL.
static inline uint32_t pool_index(const Pool *pool, const void *record) {
    return record == NULL ? 0 : (uint32_t)(((uintptr_t)record - pool->start) / 8);
}

static inline void *pool_record(const Pool *pool, uint32_t index) {
    return index == 0 ? NULL : (void *)(pool->start + (uintptr_t)index * 8);
}

// Records of one type that are used again. Their memory never serves another type, so a thread that comes too late
// still finds the fields that it expects.
typedef struct {
    Pool *pool;
    size_t size;
    uint64_t top; // the first spare record's index, and above it a count of changes, so that no value comes twice
} Spares;

// Returns a record with the contents that it was left with, or NULL past the pool's limit.
void *spares_take(Spares *spares);
void spares_give(Spares *spares, void *record);

// Returns zeroed pages, or NULL. They cost nothing until they are touched.
void *pages_take(size_t size);
void pages_give_back(void *pages, size_t size);

// Puts a record at the head of a list that is read without a lock.
#define PUBLISH(head, record)                \
    do {                                     \
        (record)->next = LOAD_RELAXED(head); \
    } while (!__atomic_compare_exchange_n(&(head), &(record)->next, record, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
