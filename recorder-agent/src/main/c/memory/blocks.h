// The live blocks that have been sampled: those from the allocator by address, and mappings by range.
#pragma once

#include "returns.h"
#include "traces.h"

typedef enum { HELD, LOST, LOST_WITH_ANOTHER } Fate;

typedef struct Block {
    struct Block *next;
    uintptr_t hidden; // its address with every bit flipped, so that the search for pointers finds none here
    size_t size;
    Trace *trace;
    Call *call;
    float weight; // how many blocks it stands for
    uint32_t born : 29;
    uint32_t mapped : 1;
    uint32_t fate : 2;
} Block;

typedef struct {
    Block **buckets;
    int shift;
} BlockTable;

extern BlockTable block_table;

bool blocks_start(void);

static inline Block **blocks_bucket(const void *address) {
    return &block_table.buckets[scatter((uintptr_t)address) >> block_table.shift];
}

// How many blocks have each hash. It is small enough to stay in the processor's caches, which the buckets are not. A
// count that is full stays so.
enum { CROWD_BITS = 15 };
extern uint8_t block_crowds[1 << CROWD_BITS];

static inline uint8_t *blocks_crowd(const void *address) {
    return &block_crowds[scatter((uintptr_t)address) >> (64 - CROWD_BITS)];
}

// All that most frees have to do.
static inline bool blocks_may_hold(const void *address) {
    return !LIKELY(LOAD_RELAXED(*blocks_crowd(address)) == 0);
}

// Has blocks_may_hold say yes to every address from now on.
void blocks_notice_every_free(void);

// Takes over the block's share of its call.
void blocks_add(Block block);

// Call it before the real free, after which another thread may get the address. The caller gets the share of the call.
bool blocks_remove(const void *address, Block *removed);

// How many are in the table, roughly.
int64_t blocks_count(void);

// The bytes that are known to have been freed, estimated from the samples.
int64_t blocks_freed_bytes(void);

// Visits blocks and mappings, under their locks.
typedef void BlockVisitor(Block *block, void *context);
void blocks_each(BlockVisitor *visit, void *context);

bool mappings_start(void);
void mappings_add(Block block);

// Removes, shortens or splits the mappings in a range, and returns whether there were any.
bool mappings_remove(Range range);
void mappings_each(BlockVisitor *visit, void *context);
