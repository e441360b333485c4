#include "blocks.h"

#include "pool.h"

enum { STRIPE_BITS = 8, SAMPLED_BITS = 16, EXACT_BITS = 19 };

// One lock's share of the buckets.
typedef struct {
    _Alignas(64) pthread_mutex_t mutex;
    Block *spare;
    int64_t count;
    int64_t freed_bytes;
} Stripe;

BlockTable block_table;
uint8_t block_crowds[1 << CROWD_BITS];
static Stripe stripes[1 << STRIPE_BITS];

bool blocks_start(void) {
    int bits = watch.exact ? EXACT_BITS : SAMPLED_BITS;
    for (size_t i = 0; i < 1 << STRIPE_BITS; i++) {
        pthread_mutex_init(&stripes[i].mutex, NULL);
    }
    block_table = (BlockTable){pages_take(sizeof(Block *) << bits), 64 - bits};
    return block_table.buckets != NULL && mappings_start();
}

void blocks_notice_every_free(void) {
    for (size_t i = 0; i < sizeof block_crowds; i++) {
        STORE_RELAXED(block_crowds[i], UINT8_MAX);
    }
}

static Stripe *stripe_of(const void *address) {
    return &stripes[scatter((uintptr_t)address) >> (64 - STRIPE_BITS)];
}

static void count_block(Stripe *stripe, const void *address, int change) {
    uint8_t *crowd = blocks_crowd(address);
    STORE_RELAXED(*crowd, (uint8_t)(*crowd == UINT8_MAX ? UINT8_MAX : *crowd + change));
    STORE_RELAXED(stripe->count, stripe->count + change);
}

static bool unlink_block(Stripe *stripe, const void *address, Block *removed) {
    for (Block **link = blocks_bucket(address); *link != NULL; link = &(*link)->next) {
        Block *block = *link;
        if (block->hidden == ~(uintptr_t)address) {
            *removed = *block;
            STORE_RELAXED(*link, block->next);
            block->next = stripe->spare;
            stripe->spare = block;
            count_block(stripe, address, -1);
            return true;
        }
    }
    return false;
}

// Code that copied the address of free before the hooks were in place goes round them. Its blocks only seem to stay.
static void distrust(const Block *stale) {
    Stack *stack = call_stack(stale->call);
    if (stack != NULL) {
        STORE_RELAXED(stack->frees_unseen, true);
    } else if (stale->trace != &jvm_trace) {
        STORE_RELAXED(stale->trace->frees_unseen, true);
    }
    call_leave(stale->call);
}

void blocks_add(Block block) {
    const void *address = (const void *)~block.hidden;
    Stripe *stripe = stripe_of(address);
    Block stale;
    pthread_mutex_lock(&stripe->mutex);
    bool was_there = unlink_block(stripe, address, &stale);
    Block *record = stripe->spare != NULL ? stripe->spare : pool_take(&block_pool, sizeof block);
    if (record != NULL) {
        stripe->spare = record->next;
        block.next = *blocks_bucket(address);
        *record = block;
        STORE_RELAXED(*blocks_bucket(address), record);
        count_block(stripe, address, +1);
    }
    pthread_mutex_unlock(&stripe->mutex);
    if (was_there) {
        distrust(&stale);
    }
    if (record == NULL) {
        STORE_RELAXED(watch.overflowed, true);
        call_leave(block.call);
    }
}

bool blocks_remove(const void *address, Block *removed) {
    if (!LOAD_ACQUIRE(watch.on) || LOAD_RELAXED(*blocks_bucket(address)) == NULL) {
        return false;
    }
    Stripe *stripe = stripe_of(address);
    pthread_mutex_lock(&stripe->mutex);
    bool found = unlink_block(stripe, address, removed);
    if (found) {
        STORE_RELAXED(stripe->freed_bytes, stripe->freed_bytes + (int64_t)(removed->weight * (float)removed->size));
    }
    pthread_mutex_unlock(&stripe->mutex);
    return found;
}

int64_t blocks_count(void) {
    int64_t count = 0;
    for (size_t i = 0; i < 1 << STRIPE_BITS; i++) {
        count += LOAD_RELAXED(stripes[i].count);
    }
    return count;
}

int64_t blocks_freed_bytes(void) {
    int64_t bytes = 0;
    for (size_t i = 0; i < 1 << STRIPE_BITS; i++) {
        bytes += LOAD_RELAXED(stripes[i].freed_bytes);
    }
    return bytes;
}

void blocks_each(BlockVisitor *visit, void *context) {
    size_t share = (size_t)1 << (64 - block_table.shift - STRIPE_BITS);
    for (size_t i = 0; i < 1 << STRIPE_BITS; i++) {
        pthread_mutex_lock(&stripes[i].mutex);
        for (size_t bucket = i * share; bucket < (i + 1) * share && stripes[i].count > 0; bucket++) {
            for (Block *block = block_table.buckets[bucket]; block != NULL; block = block->next) {
                visit(block, context);
            }
        }
        pthread_mutex_unlock(&stripes[i].mutex);
    }
    mappings_each(visit, context);
}
