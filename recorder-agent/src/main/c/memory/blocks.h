// The live blocks that have been sampled: those from the allocator by address, and mappings by range.
#pragma once

#include "native_stacks.h"
#include "returns.h"

typedef enum { HELD, LOST, LOST_WITH_ANOTHER } Fate;

// The weight of a block that stands only for itself.
enum { UNIT_WEIGHT = 1 << 16 };

// Whoever holds a block has a share of its native stack and of its call.
typedef struct {
    uintptr_t hidden; // its address with every bit flipped, so that the search for pointers finds none here
    size_t size;
    NativeStack *native_stack;
    Call *call;
    uint64_t weight; // how many blocks it stands for
    uint32_t born;
    bool mapped;
    uint8_t fate;
} Block;

static inline Range block_range(const Block *block) {
    return (Range){~block->hidden, ~block->hidden + block->size};
}

// Takes more shares, for a copy of the block.
void block_share(const Block *block);
void block_leave(const Block *block);

bool blocks_start(void);

// How many blocks have each hash. It is small enough to stay in the processor's caches, which the table is not. A count
// that is full stays so.
enum { FILTER_BITS = 15 };
extern uint8_t address_filter[1 << FILTER_BITS];

static inline uint8_t *blocks_filter_count(const void *address) {
    return &address_filter[scatter((uintptr_t)address) >> (64 - FILTER_BITS)];
}

// All that most frees have to do.
static inline bool blocks_may_hold(const void *address) {
    return !LIKELY(LOAD_RELAXED(*blocks_filter_count(address)) == 0);
}

// Has blocks_may_hold say yes to every address from now on.
void blocks_notice_every_free(void);

// Takes over a block or a mapping, with its shares.
void blocks_add(const Block *block);

// The same, for a changed copy of one that is in the table.
void blocks_replace(const Block *block);

// Call it before the real free, after which another thread may get the address. The caller gets the shares.
bool blocks_remove(const void *address, Block *removed);

// How many samples are in the table, roughly. It is 0 if every block is recorded.
int64_t blocks_count(void);

// The bytes that are known to have been freed, estimated from the samples.
int64_t blocks_freed_bytes(void);

// Visits blocks and mappings. Other threads go on meanwhile, so one that they add or remove may be left out. Not for
// hooks.
typedef void BlockVisitor(const Block *block, void *context);
void blocks_each(BlockVisitor *visit, void *context);

bool mappings_start(void);
void mappings_add(const Block *block);

// Removes, shortens or splits the mappings in a range. Returns whether there are known to have been any.
bool mappings_remove(Range range);
void mappings_each(BlockVisitor *visit, void *context);
