// Picks the blocks to record, and gives each the weight of all those that it stands for.
#pragma once

#include "blocks.h"

// Whether a block of this size is to be offered. This is all that most allocations have to do. In check mode even an
// empty one is due.
static inline bool sampling_is_due(size_t size) {
    return !LIKELY(!__builtin_sub_overflow(allocating.countdown, size | 1, &allocating.countdown));
}

// Call it for every block that was due, one that could not be allocated too. `caller` has called the allocator.
// The first `filled` bytes may hold the program's data already, and `fence` more follow the block. Returns `address`,
// and keeps errno.
void *sampling_offer(void *address, size_t size, size_t filled, size_t fence, Sort sort, const void *caller);

// How many more bytes to ask the allocator for. `caller` is NULL for Unsafe.
size_t sampling_fence(size_t size, const void *caller);

// For what has no size, and is offered each time. Calls with the same `place` share a rate. Returns the weight, or 0 if
// this one is not to be recorded.
uint64_t sampling_weigh_call(uint64_t place);

// Gives a block the stacks of the current thread, and adds it. The thread must be `busy`. It may change errno.
void sampling_record(Block *block, const void *caller);

// Call it once a second.
void sampling_tick(void);

void sampling_start(void);
