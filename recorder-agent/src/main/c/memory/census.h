// Adds up the live blocks by their native and Java stacks. Only one thread at a time may take a census.
#pragma once

#include "watch.h"

// CensusRow.java has the same order, and describes the fields.
typedef struct {
    int64_t stack, place, library, sort, late;
    int64_t native_stack, native_stack_hash;
    int64_t blocks, bytes, samples, footprint, in_arenas, oldest_seconds;
    int64_t lost_blocks, lost_bytes, losses, losing_calls, calls;
    int64_t collectable, releasable, frees_unseen, stack_hash, late_at_once, calls_made;
    int64_t variance; // of the bytes, as sampling gives it, in square kilobytes
} CensusRow;

// Returns the number of rows, or -1 if there is no memory. Rows with the same first five fields follow each other, the
// largest first. Only a census that is `complete` has the blocks that were freed late, and each is in only one.
int32_t census_take(bool complete);
// The same, of the blocks from this era on that have been found to be lost.
int32_t census_take_lost(uint16_t era);

// Leaves the lost blocks with this Java stack and this native stack out of all later censuses of that sort.
void census_dismiss(intptr_t stack, intptr_t native_stack);

CensusRow census_row(int32_t index);

// The rows' stacks stay valid until this.
void census_end(void);
