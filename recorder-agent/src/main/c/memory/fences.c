#define _GNU_SOURCE

#include "fences.h"

#include "../guard.h"
#include "allocator.h"
#include "visits.h"

#include <string.h>

// A fence is as long as its block, within bounds, because a wrong length errs in proportion. Buffers that Java hands
// out are few, and are often much too short.
enum { LEAST_BITS = 5, MOST_BITS = 9, JAVAS_LEAST_BITS = 8, JAVAS_MOST_BITS = 15 };
enum { MOST_BYTES = 64 << 20, QUICK_BYTES = 1 << MOST_BITS, PATTERN = 0xCB, PIN_BITS = 8 };
enum { ALIGNMENT = 16, MOST_PADDING = 4096, NANOS_A_BLOCK = 60 };

// The lowest bit of glibc's word belongs to the block before.
#define NEIGHBOURS_BIT ((uintptr_t)1)

// Each is 0, or the hidden address of a block that is pinned, or the base of one that was freed meanwhile.
static uintptr_t pins[1 << PIN_BITS];

static bool left_out;

size_t fences_plan(size_t size, bool is_javas, uint64_t random) {
    int64_t room = MOST_BYTES - blocks_fence_bytes();
    if ((int64_t)(random % (MOST_BYTES / 2)) >= room) {
        STORE_RELAXED(left_out, true);
        return 0;
    }
    int least = is_javas ? JAVAS_LEAST_BITS : LEAST_BITS, most = is_javas ? JAVAS_MOST_BITS : MOST_BITS;
    int bits = size <= 1 ? 0 : 64 - __builtin_clzll(size - 1);
    return size > PTRDIFF_MAX / 2 ? 0 : (size_t)1 << (bits < least ? least : bits > most ? most : bits);
}

bool fences_were_left_out(void) {
    return LOAD_RELAXED(left_out);
}

static uintptr_t *header_of(const Block *block) {
    return (uintptr_t *)~block->hidden - 1;
}

// Its last byte is a zero, to stop code that reads the block as a C string.
OWN_FRAME void fence_build(Block *block, size_t length) {
    // The JVM may have put a longer header of its own there.
    uintptr_t header = watch.glibc ? LOAD_RELAXED(*header_of(block)) & ~NEIGHBOURS_BIT : 0;
    block->fence = (Fence){.header = header <= UINT32_MAX ? (uint32_t)header : 0,
                           .bits = length == 0 ? 0 : (uint8_t)__builtin_ctzll(length),
                           .marks = INSPECTED};
    if (length > 0) {
        uint8_t *fence = memset((void *)block_range(block).end, PATTERN, length - 1);
        fence[length - 1] = 0;
    }
}

size_t fence_usual_room(const Block *block) {
    return !watch.glibc ? block->size : block->size <= 24 ? 24 : (block->size + 23) / ALIGNMENT * ALIGNMENT - 8;
}

OWN_FRAME size_t fences_widen(const void *address) {
    Block block;
    while (blocks_find((uintptr_t)address, &block, false) && block.fence.bits != 0) {
        Fence wider = block.fence;
        wider.marks |= WIDENED;
        if (wider.marks == block.fence.marks || blocks_change_fence(&block, wider)) {
            return fence_usual_room(&block);
        }
    }
    return 0;
}

void fences_narrow(uintptr_t address, size_t size, size_t alignment) {
    Block block;
    size_t padding = 0;
    while (!blocks_find(address - padding, &block, false)) {
        padding += ALIGNMENT;
        if (padding >= alignment || padding >= MOST_PADDING) {
            return;
        }
    }
    if (block.fence.bits != 0 && padding + size < block.size && blocks_remove((void *)~block.hidden, &block)) {
        block.size = padding + size;
        fence_build(&block, fence_length(block.fence));
        blocks_add(&block);
    }
}

// What is left of the fence, without its last byte.
static Range pattern_of(const Block *block) {
    Range all = block_range(block);
    return (Range){(block->fence.marks & WIDENED) != 0 ? all.start + fence_usual_room(block) : all.end,
                   all.end + fence_length(block->fence) - 1};
}

static bool has_its_header(const Block *block) {
    return block->fence.header == 0 || (LOAD_RELAXED(*header_of(block)) & ~NEIGHBOURS_BIT) == block->fence.header;
}

// The allocator would abort at the next free of a neighbour.
static void mend_header(const Block *block) {
    uintptr_t found = LOAD_RELAXED(*header_of(block));
    // If that bit has been written over too, it is safe to take the neighbour for live.
    while (!COMPARE_AND_SET(*header_of(block), found,
                            block->fence.header | ((uint8_t)(found ^ block->fence.header) > 1 || (found & 1) != 0))) {
    }
}

// Returns 0 for a fence that is whole. One that is not is never mended, since the program may read back what it wrote.
static uint16_t damage_of(const Block *block, bool is_quick) {
    Range pattern = pattern_of(block);
    size_t length = pattern.end - pattern.start;
    bool is_short = is_quick && block->fence.damage == 0 && length > QUICK_BYTES;
    if (block->fence.bits == 0 || is_all((const uint8_t *)pattern.start, is_short ? QUICK_BYTES : length, PATTERN)) {
        return 0;
    }
    uint64_t hash = 0;
    for (uintptr_t at = pattern.start; at < pattern.end; at++) {
        hash = hash_more(hash, *(const uint8_t *)at);
    }
    return (uint16_t)(hash >> 48 | 1);
}

// Returns whether the writes may have gone on into other blocks.
OWN_FRAME static bool report(const Block *block, bool is_before, Moment moment) {
    Range pattern = pattern_of(block);
    uintptr_t end = pattern.end;
    while (!is_before && end > pattern.start && *(const uint8_t *)(end - 1) == PATTERN) {
        end--;
    }
    bool is_through = end == pattern.end;
    faults_report(&(Evidence){.problem = is_before    ? WROTE_BEFORE_BLOCK
                                         : is_through ? WROTE_PAST_FENCE
                                                      : WROTE_PAST_BLOCK,
                              .size = (int64_t)(pattern.start - ~block->hidden),
                              .distance = is_before ? -1 : (int64_t)(end - pattern.start + is_through),
                              .allocated = {block->call, block->native_stack}},
                  moment);
    return is_through;
}

OWN_FRAME bool fence_inspect_removed(const Block *block) {
    uint16_t damage = damage_of(block, false);
    bool had_header = has_its_header(block);
    if (damage == 0 && had_header) {
        return false;
    }
    Moment moment = visit_answers_for(block) ? AT_CULPRITS_FREE : AT_A_LATER_FREE;
    if (damage != 0 && damage != block->fence.damage) {
        report(block, false, moment);
    }
    if (!had_header) {
        mend_header(block);
        report(block, true, moment);
    }
    return true;
}

static void inspect_pinned(uintptr_t address, Inspection *inspection) {
    Block block;
    if (!blocks_find(address, &block, false) || block.fence.marks == 0) {
        return;
    }
    Fence now = block.fence;
    now.damage = damage_of(&block, inspection->is_quick);
    bool is_past = now.damage != 0 && now.damage != block.fence.damage, is_before = !has_its_header(&block);
    inspection->work += NANOS_A_BLOCK + (int64_t)fence_length(now) / 16;
    inspection->has_found |= is_past || is_before;
    // This fails if the fence has been moved meanwhile.
    if (!(is_past || is_before) || inspection->dealing == ONLY_LOOK || !blocks_change_fence(&block, now)) {
        return;
    }
    if (is_before) {
        mend_header(&block);
    }
    if (inspection->dealing == REPORT && blocks_find(address, &block, true)) {
        bool goes_on = is_past && report(&block, false, inspection->moment);
        if (is_before) {
            report(&block, true, inspection->moment);
        }
        inspection->dealing = goes_on || is_before ? PASS_OVER : REPORT;
        block_leave(&block);
    }
}

void fences_inspect(uintptr_t address, Inspection *inspection) {
    if (fences_pin(address)) {
        inspect_pinned(address, inspection);
        fences_unpin(address);
    }
}

static uintptr_t *pin_of(uintptr_t address) {
    return &pins[scatter(address) >> (64 - PIN_BITS)];
}

bool fences_pin(uintptr_t address) {
    uintptr_t none = 0;
    return COMPARE_AND_SET(*pin_of(address), none, ~address);
}

void fences_unpin(uintptr_t address) {
    uintptr_t found = __atomic_exchange_n(pin_of(address), 0, __ATOMIC_ACQ_REL);
    if (found != ~address) {
        allocator_release((void *)found);
    }
}

void fences_release(uintptr_t address, void *base) {
    uintptr_t pinned = ~address;
    if (LOAD_ACQUIRE(*pin_of(address)) != pinned || !COMPARE_AND_SET(*pin_of(address), pinned, (uintptr_t)base)) {
        allocator_release(base);
    }
}
