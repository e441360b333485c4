#include "census.h"

#include "blocks.h"
#include "pool.h"
#include "regions.h"
#include "thunks.h"

#include <math.h>
#include <stdlib.h>

enum { SLOT_BITS = 17, MAX_ROWS = 1 << (SLOT_BITS - 1), COUNTED_CALLS = 10 };

typedef struct {
    CensusRow row;
    double blocks;
    const Call *calls[COUNTED_CALLS], *losing_calls[COUNTED_CALLS];
} Sum;

static struct {
    int32_t count;
    int32_t slots[1 << SLOT_BITS]; // 0 if empty. The sum at 0 takes the blocks for which there is no room.
    Sum sums[MAX_ROWS];
} * table;

static Sum *sum_of(const Block *block) {
    JavaStack *stack = call_stack(block->call);
    const NativeStack *native_stack = block->native_stack;
    size_t slot = hash_more(scatter((uintptr_t)stack), (uintptr_t)native_stack + block->sort) >> (64 - SLOT_BITS);
    for (; table->slots[slot] != 0; slot = (slot + 1) % (1 << SLOT_BITS)) {
        Sum *sum = &table->sums[table->slots[slot]];
        if (sum->row.stack == (intptr_t)stack && sum->row.native_stack == (intptr_t)native_stack &&
            sum->row.sort == block->sort && sum->row.late == (block->fate == FREED_LATE)) {
            return sum;
        }
    }
    if (table->count == MAX_ROWS) {
        return is_memory(block->sort) && block->fate != FREED_LATE ? &table->sums[0] : NULL;
    }
    table->slots[slot] = table->count;
    native_stack_share(block->native_stack);
    table->sums[table->count].row = (CensusRow){
        .stack = (intptr_t)java_stack_share(stack),
        .stack_hash = stack == NULL ? 0 : (int64_t)stack->hash,
        .place = stack != NULL ? 0
                 : native_stack->role == ROLE_JVM
                     ? -1
                     : (int64_t)native_stack->owner.library << 32 | native_stack->owner.offset,
        .library = native_stack->role == ROLE_JVM ? 0 : (intptr_t)frame_library(native_stack->owner),
        .sort = block->sort,
        .late = block->fate == FREED_LATE,
        .native_stack = (intptr_t)native_stack,
        .native_stack_hash = (int64_t)LOAD_RELAXED(native_stack->hash),
        .collectable = stack != NULL && stack->collectable,
        .releasable = stack != NULL && stack->releasable,
        .late_at_once = stack == NULL ? 0 : LOAD_RELAXED(stack->most_late_bytes),
        .frees_unseen = stack != NULL ? LOAD_RELAXED(stack->frees_unseen) : LOAD_RELAXED(native_stack->frees_unseen),
    };
    return &table->sums[table->count++];
}

static void count_call(const Call *call, const Call **counted, int64_t *count) {
    bool known = *count == COUNTED_CALLS;
    for (int64_t i = 0; i < *count && !known; i++) {
        known = counted[i] == call;
    }
    if (!known) {
        counted[(*count)++] = call;
    }
}

static void add_loss(Sum *sum, const Block *block) {
    sum->row.lost_blocks++;
    sum->row.lost_bytes += (int64_t)block->size;
    int64_t calls = thunks_calls_made(block);
    sum->row.calls_made = calls > sum->row.calls_made ? calls : sum->row.calls_made;
    if (block->fate == LOST) {
        sum->row.losses++;
        count_call(block->call, sum->losing_calls, &sum->row.losing_calls);
    }
}

static int64_t footprint_of(const Block *block) {
    if (!is_memory(block->sort) || block->fate == FREED_LATE) {
        return 0;
    }
    // Pages that were never touched take no memory.
    if (is_mapping(block->sort) || block->size >= LARGE_BLOCK) {
        return regions_resident_bytes(block_range(block));
    }
    // What glibc takes for it.
    return block->size <= 24 ? 32 : ((int64_t)block->size + 23) / 16 * 16;
}

static void add_block(const Block *block, void *complete) {
    if (block->fate == FREED_LATE && !*(const bool *)complete) {
        return;
    }
    Sum *sum = sum_of(block);
    if (sum == NULL) {
        return;
    }
    int64_t taken = footprint_of(block);
    // glibc gives a large block pages of its own, after a header.
    bool in_arena = block->sort == SORT_MALLOC &&
                    !(block->size >= LARGE_BLOCK && (~block->hidden % PAGE == 16 || ~block->hidden % PAGE == 0));
    double weight = (double)block->weight / UNIT_WEIGHT;
    int64_t footprint = llround(weight * (double)taken);
    int64_t age = (int64_t)LOAD_RELAXED(watch.seconds) - block->born;

    sum->blocks += weight;
    sum->row.bytes += block->sort == SORT_RESERVED ? footprint : llround(weight * (double)block->size);
    sum->row.samples++;
    sum->row.variance += llround(weight * (weight - 1) * (double)block->size * (double)block->size / (1 << 20));
    sum->row.footprint += footprint;
    sum->row.in_arenas += in_arena ? footprint : 0;
    sum->row.oldest_seconds = age > sum->row.oldest_seconds ? age : sum->row.oldest_seconds;
    count_call(block->call, sum->calls, &sum->row.calls);
    if (block->fate == FREED_LATE) {
        blocks_discard(~block->hidden);
    } else if (block->fate != HELD) {
        add_loss(sum, block);
    }
}

static int by_site(const void *left, const void *right) {
    const CensusRow *a = left, *b = right;
    const int64_t first[] = {a->stack, a->place, a->library, a->sort, a->late, b->lost_bytes, b->bytes};
    const int64_t second[] = {b->stack, b->place, b->library, b->sort, b->late, a->lost_bytes, a->bytes};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++) {
        if (first[i] != second[i]) {
            return first[i] < second[i] ? -1 : 1;
        }
    }
    return 0;
}

static int32_t take(BlockVisitor *add, void *context) {
    census_end();
    table = pages_take(sizeof *table);
    if (table == NULL) {
        return -1;
    }
    table->count = 1;
    blocks_each(add, context);
    qsort(table->sums, (size_t)table->count, sizeof(Sum), by_site);
    return table->count;
}

int32_t census_take(bool complete) {
    return take(add_block, &complete);
}

static bool is_lost(const Block *block) {
    return is_memory(block->sort) && (block->fate == LOST || block->fate == LOST_WITH_ANOTHER);
}

static void add_if_lost(const Block *block, void *era) {
    if (is_lost(block) && block_is_from(block, *(const uint16_t *)era)) {
        add_block(block, &(bool){false});
    }
}

int32_t census_take_lost(uint16_t era) {
    return take(add_if_lost, &era);
}

static void dismiss(const Block *block, void *context) {
    const CensusRow *row = context;
    if (is_lost(block) && block->era != 0 && (intptr_t)call_stack(block->call) == row->stack &&
        (intptr_t)block->native_stack == row->native_stack) {
        Block dismissed = *block;
        dismissed.era = 0;
        block_share(&dismissed);
        blocks_replace(&dismissed);
    }
}

void census_dismiss(intptr_t stack, intptr_t native_stack) {
    blocks_each(dismiss, &(CensusRow){.stack = stack, .native_stack = native_stack});
}

CensusRow census_row(int32_t index) {
    CensusRow row = table->sums[index].row;
    row.blocks = llround(table->sums[index].blocks);
    return row;
}

void census_end(void) {
    for (int32_t i = 0; table != NULL && i < table->count; i++) {
        if (table->sums[i].row.native_stack != 0) {
            native_stack_leave((NativeStack *)table->sums[i].row.native_stack);
            java_stack_leave((JavaStack *)table->sums[i].row.stack);
        }
    }
    pages_give_back(table, sizeof *table);
    table = NULL;
}
