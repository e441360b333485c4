// The live blocks that have been sampled: those from the allocator by address, and mappings by range. What is no
// memory, such as a descriptor, is a block of no size at a made-up address.
#pragma once

#include "native_stacks.h"
#include "returns.h"

// One that was FREED_LATE was left to a cleaner or to the JVM. It stays until a census has counted it.
typedef enum { HELD, LOST, LOST_WITH_ANOTHER, FREED_LATE } Fate;

// Sort.java has the same order, and describes them.
typedef enum {
    SORT_MALLOC,
    SORT_BUNDLED,
    SORT_MAPPING,
    SORT_SHARED,
    SORT_ARENA,
    SORT_RESERVED,
    SORT_FILE,
    SORT_SOCKET,
    SORT_SELECTOR,
    SORT_PIPE,
    SORT_OTHER_DESCRIPTOR,
    SORT_LOCAL_REFERENCES,
    SORT_ATTACHED_THREAD,
} Sort;

static inline bool is_memory(Sort sort) {
    return sort <= SORT_RESERVED;
}

static inline bool is_mapping(Sort sort) {
    return sort >= SORT_MAPPING && sort <= SORT_RESERVED;
}

// No memory lies at these addresses. Each series of them has its own numbers.
typedef enum { OF_A_DESCRIPTOR = 0x40, OF_A_PILE, OF_AN_ATTACHMENT, OF_A_LATE_ONE } Series;

static inline uintptr_t made_up_address(Series series, uint64_t number) {
    return (uintptr_t)series << 56 | number << 15 >> 8;
}

// The allocator usually gives a block of this size pages of its own, which go with it.
enum { LARGE_BLOCK = 128 << 10 };

// The weight of a block that stands only for itself.
enum { UNIT_WEIGHT = 1 << 16 };

// What shows whether code has written beside a block. It is all zeros for one that is not inspected. See fences.h.
typedef struct {
    _Alignas(8) uint32_t header; // glibc's word before the block, or 0 if that is not known
    uint16_t damage;             // a hash of the fence as it was last reported, or 0
    uint8_t bits;                // the fence has 2^bits bytes, or none if this is 0
    uint8_t marks;
} Fence;

enum { INSPECTED = 1, WIDENED = 2, FROM_NEW = 4 };

// Whoever holds a block has a share of its native stack and of its call.
typedef struct {
    uintptr_t hidden; // its address with every bit flipped, so that the search for pointers finds none here
    size_t size;
    NativeStack *native_stack;
    Call *call;
    uint64_t weight; // how many blocks it stands for
    uint32_t born;
    uint16_t era;
    uint8_t sort;
    uint8_t fate;
    Fence fence;
} Block;

// A block that is made now, and has no stacks yet.
static inline Block block_new(uintptr_t address, size_t size, uint64_t weight, Sort sort) {
    return (Block){.hidden = ~address,
                   .size = size,
                   .weight = weight,
                   .born = LOAD_RELAXED(watch.seconds),
                   .era = LOAD_RELAXED(watch.era),
                   .sort = sort};
}

// Whether it was made in this era or since, and has not been dismissed by being put in era 0.
static inline bool block_is_from(const Block *block, uint16_t era) {
    return block->era != 0 && (uint16_t)(block->era - era) <= (uint16_t)(LOAD_RELAXED(watch.era) - era);
}

static inline size_t fence_length(Fence fence) {
    return fence.bits == 0 ? 0 : (size_t)1 << fence.bits;
}

static inline Range block_range(const Block *block) {
    return (Range){~block->hidden, ~block->hidden + block->size};
}

// The bytes of all the blocks that it stands for.
static inline int64_t block_weighed_bytes(const Block *block) {
    return (int64_t)((unsigned __int128)block->weight * block->size / UNIT_WEIGHT);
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

// Copies a block that is in the table. With `shared` the caller gets shares of its own, and may then follow its
// pointers.
bool blocks_find(uintptr_t address, Block *found, bool shared);

// Changes the fence's record, unless the block in the table is no longer as it was `seen`.
bool blocks_change_fence(const Block *seen, Fence fence);

// The bytes in the fences of the live blocks.
int64_t blocks_fence_bytes(void);

// Takes out a block that has a made-up address, if it is there.
void blocks_discard(uintptr_t address);

// Takes over a block that has been removed, as one that was FREED_LATE.
void blocks_add_late(Block *block);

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

// Removes, shortens or splits the mappings in a range. Returns the sort of the highest, or NO_MAPPING if none is known.
#define NO_MAPPING SORT_MALLOC
Sort mappings_remove(Range range);
void mappings_each(BlockVisitor *visit, void *context);
