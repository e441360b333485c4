// Memory for the watch's records. It comes straight from the kernel, so the application's heap keeps its layout.
#pragma once

#include "watch.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t mutex;
    int64_t limit;
    int64_t used;
    Range rest;
} Pool;

// The first holds blocks and calls, and the second native and Java stacks.
extern Pool block_pool, stack_pool;

// Returns zeroed memory that is never given back, or NULL past the pool's limit.
void *pool_take(Pool *pool, size_t size);

// Returns zeroed pages, or NULL. They cost nothing until they are touched.
void *pages_take(size_t size);
void pages_give_back(void *pages, size_t size);

// Puts an immutable record at the head of a list that is read without a lock.
#define PUBLISH(head, record)                \
    do {                                     \
        (record)->next = LOAD_RELAXED(head); \
    } while (!__atomic_compare_exchange_n(&(head), &(record)->next, record, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
