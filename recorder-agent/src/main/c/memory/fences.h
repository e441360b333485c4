// In check mode a block is followed by a fence: more bytes from the allocator, filled with a pattern. Its address stays
// the allocator's, so nothing can lie before it. There, glibc's own word tells of a write.
#pragma once

#include "faults.h"

// How damage is dealt with.
typedef enum {
    ONLY_LOOK,
    REPORT,
    PASS_OVER, // it only follows from a fault that has been reported
} Dealing;

// One look at some blocks.
typedef struct {
    Dealing dealing;
    Moment moment;
    bool is_quick; // only the start of a long fence is read, and no large block that has been freed
    bool has_found;
    int64_t work; // in about nanoseconds. A clock would count the waits for a core too.
} Inspection;

// The length of a new block's fence, which may be 0. `random` decides that once the fences near their limit.
size_t fences_plan(size_t size, bool is_javas, uint64_t random);

// Whether that limit has cost a block its fence.
bool fences_were_left_out(void);

// Call it before the block is added to the table.
void fence_build(Block *block, size_t length);

// The bytes that the allocator would have let the program use, had the block no fence.
size_t fence_usual_room(const Block *block);

// Gives that room to a program that has asked for it. Returns 0 if the block has no fence.
size_t fences_widen(const void *address);

// The JDK rounds sizes up, and pads for alignment. This moves the fence to where the program's own `size` bytes end.
void fences_narrow(uintptr_t address, size_t size, size_t alignment);

// Looks at a block that has been taken out of the table. Returns whether it is damaged.
bool fence_inspect_removed(const Block *block);

// Looks at the live block at an address, if there is one. The thread must be `busy`.
void fences_inspect(uintptr_t address, Inspection *inspection);

// A thread may read another's block only while it has pinned it. That fails if its place is taken.
bool fences_pin(uintptr_t address);
void fences_unpin(uintptr_t address);

// Frees the memory of a block that has left the table, or leaves that to the thread that has pinned it. `base` is the
// allocator's address for it.
void fences_release(uintptr_t address, void *base);
