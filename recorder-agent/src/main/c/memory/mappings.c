// A program may unmap any part of a mapping, or several at once, so these are kept in order of address. The highest
// comes first, because the kernel gives out falling addresses and most new ones then go at the end.
#include "blocks.h"
#include "pool.h"

#include <string.h>

enum { MAX_MAPPINGS = 1 << 17 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Block *mappings;
static size_t count;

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

static void insert(Block block, Range range) {
    if (range.start >= range.end) {
        return;
    }
    if (count == MAX_MAPPINGS) {
        STORE_RELAXED(watch.overflowed, true);
        return;
    }
    size_t at = first_below(range.start);
    memmove(&mappings[at + 1], &mappings[at], (count++ - at) * sizeof block);
    block.hidden = ~range.start;
    block.size = range.end - range.start;
    block.call = call_share(block.call);
    mappings[at] = block;
}

static bool cut_out(Range range) {
    size_t first = first_below(range.end), end = first;
    while (end < count && ~mappings[end].hidden + mappings[end].size > range.start) {
        end++;
    }
    if (first == end) {
        return false;
    }
    Block highest = mappings[first], lowest = mappings[end - 1];
    call_share(highest.call);
    call_share(lowest.call);
    for (size_t i = first; i < end; i++) {
        call_leave(mappings[i].call);
    }
    memmove(&mappings[first], &mappings[end], (count - end) * sizeof *mappings);
    count -= end - first;
    insert(highest, (Range){range.end, ~highest.hidden + highest.size});
    insert(lowest, (Range){~lowest.hidden, range.start});
    call_leave(highest.call);
    call_leave(lowest.call);
    return true;
}

void mappings_add(Block block) {
    Range range = {~block.hidden, ~block.hidden + block.size};
    pthread_mutex_lock(&mutex);
    cut_out(range);
    insert(block, range);
    pthread_mutex_unlock(&mutex);
    call_leave(block.call);
}

bool mappings_remove(Range range) {
    if (!LOAD_ACQUIRE(watch.on) || range.start >= range.end) {
        return false;
    }
    pthread_mutex_lock(&mutex);
    bool found = cut_out(range);
    pthread_mutex_unlock(&mutex);
    return found;
}

void mappings_each(BlockVisitor *visit, void *context) {
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++) {
        visit(&mappings[i], context);
    }
    pthread_mutex_unlock(&mutex);
}
