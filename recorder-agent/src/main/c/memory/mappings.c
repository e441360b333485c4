// A program may unmap any part of a mapping, or several at once, so these are kept in order of address. The highest
// comes first, because the kernel gives out falling addresses and most new ones then go at the end.
//
// One thread at a time changes the table. A hook that finds it taken does not wait: it leaves its change for whoever
// takes the table next.
#define _GNU_SOURCE
#include "blocks.h"
#include "pool.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_MAPPINGS = 1 << 17, PATIENCE_MILLIS = 1000 };

// A new mapping, or with no native stack a range that has been unmapped.
typedef struct Change {
    struct Change *next;
    Block block;
} Change;

static Block *mappings;
static size_t count;
static bool taken;
static Change *waiting; // the newest first
static Spares spare_changes = {.pool = &block_pool, .size = sizeof(Change)};

bool mappings_start(void) {
    mappings = pages_take(MAX_MAPPINGS * sizeof *mappings);
    return mappings != NULL;
}

// The index of the first mapping that starts below an address.
static size_t first_below(uintptr_t address) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (~mappings[middle].hidden >= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Adds part of a mapping at an index.
static void insert(size_t at, const Block *block, Range part) {
    if (count == MAX_MAPPINGS) {
        STORE_RELAXED(watch.overflowed, true);
        return;
    }
    memmove(&mappings[at + 1], &mappings[at], (count++ - at) * sizeof *block);
    mappings[at] = *block;
    mappings[at].hidden = ~part.start;
    mappings[at].size = part.end - part.start;
    block_share(&mappings[at]);
}

static Sort cut_out(Range range) {
    size_t first = first_below(range.end), end = first;
    if (first == count || block_range(&mappings[first]).end <= range.start) {
        return NO_MAPPING;
    }
    Sort sort = mappings[first].sort;
    // What lies above the range becomes a mapping of its own, and what lies below it stays.
    if (block_range(&mappings[first]).end > range.end) {
        size_t before = count;
        insert(first, &mappings[first], (Range){range.end, block_range(&mappings[first]).end});
        end = first += count - before;
    }
    for (; end < count && block_range(&mappings[end]).start >= range.start; end++) {
        block_leave(&mappings[end]);
    }
    if (end < count && block_range(&mappings[end]).end > range.start) {
        mappings[end].size = range.start - block_range(&mappings[end]).start;
    }
    memmove(&mappings[first], &mappings[end], (count - end) * sizeof *mappings);
    count -= end - first;
    return sort;
}

// Returns the sort of what it has replaced.
static Sort apply(const Block *change) {
    Sort found = cut_out(block_range(change));
    if (change->native_stack != NULL) {
        insert(first_below(~change->hidden), change, block_range(change));
        block_leave(change);
    }
    return found;
}

static bool try_to_take_table(void) {
    if (__atomic_exchange_n(&taken, true, __ATOMIC_ACQUIRE)) {
        return false;
    }
    Change *oldest = NULL, *next;
    for (Change *change = __atomic_exchange_n(&waiting, NULL, __ATOMIC_ACQUIRE); change != NULL; change = next) {
        next = change->next;
        change->next = oldest;
        oldest = change;
    }
    for (Change *change = oldest; change != NULL; change = next) {
        next = change->next;
        apply(&change->block);
        spares_give(&spare_changes, change);
    }
    return true;
}

OWN_FRAME static Sort change_table(const Block *block) {
    if (try_to_take_table()) {
        Sort found = apply(block);
        STORE_RELEASE(taken, false);
        return found;
    }
    Change *change = spares_take(&spare_changes);
    if (change != NULL) {
        change->block = *block;
        PUBLISH(waiting, change);
    } else {
        STORE_RELAXED(watch.overflowed, true);
        if (block->native_stack != NULL) {
            block_leave(block);
        }
    }
    return NO_MAPPING;
}

void mappings_add(const Block *block) {
    change_table(block);
}

Sort mappings_remove(Range range) {
    return LOAD_ACQUIRE(watch.on) && range.start < range.end
               ? change_table(&(Block){.hidden = ~range.start, .size = range.end - range.start})
               : NO_MAPPING;
}

// Only direct calls of munmap reach the hook, and not one through a pointer or straight to the kernel.
static bool is_gone(const Block *block) {
    unsigned char resident;
    return mincore((void *)~block->hidden, 1, &resident) != 0 && errno == ENOMEM;
}

void mappings_each(BlockVisitor *visit, void *context) {
    for (int waited = 0; !try_to_take_table(); waited++) {
        if (waited == PATIENCE_MILLIS) {
            return;
        }
        os_sleep_micros(1000);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_gone(&mappings[i])) {
            block_leave(&mappings[i]);
        } else {
            visit(&mappings[i], context);
            mappings[kept++] = mappings[i];
        }
    }
    count = kept;
    STORE_RELEASE(taken, false);
}
