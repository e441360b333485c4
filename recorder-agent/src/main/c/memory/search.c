// Any aligned word whose value lies inside a block, or just past it, counts as a pointer to it. Other threads run on,
// so the search works on a copy of the table and reads through the kernel.
#define _GNU_SOURCE
#include "search.h"

#include "blocks.h"
#include "hotspot.h"
#include "java_heap.h"
#include "pool.h"
#include "quarantine.h"
#include "regions.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    REACHED = -1,
    UNSEEN = -2,
    WORDS_AT_ONCE = 8192,
    PAGE_WORDS = 512,
    LARGE = 64 << 10,
    LARGEST_SWAPPED = 256 << 20,
    LARGEST_CLEARED = 128 << 10, // glibc usually gives a larger block new pages
    PATIENCE_SECONDS = 20
};

typedef struct {
    Block block;
    int64_t leader; // REACHED, UNSEEN, or the index of the lost block from which it was found
} Entry;

static struct {
    Entry *entries; // in order of address
    size_t count, capacity, unseen;
    size_t *to_read;
    size_t to_read_count;
    int64_t leader; // what is found now gets this one
    int memory;
    bool swapping;
    bool in_any_allocator; // what is being read may be the bundled allocator's records, or its free memory
    int64_t deadline, worked_before;
    uintptr_t java_frame;
    uintptr_t copied_page; // the one that is in page_copy, or 0

} search;

static uintptr_t page_copy[PAGE_WORDS];

// Other words stay, so that no page is written needlessly and a debugging allocator's pattern can still be seen.
void search_clear_old_pointers(void *block, size_t filled, size_t size) {
    const Range addresses = {UINT64_C(1) << 16, UINT64_C(1) << 48};
    uintptr_t *words = block;
    for (size_t i = (filled + 7) / 8; size <= LARGEST_CLEARED && i < size / 8; i++) {
        if (range_holds(addresses, words[i])) {
            words[i] = 0;
        }
    }
}

// Time in which the process has had no core does not count.
static bool is_late(void) {
    int64_t now = os_coarse_clock();
    if (now > search.deadline) {
        search.deadline = now + PATIENCE_SECONDS * INT64_C(1000000000) -
                          (os_read_clock(CLOCK_PROCESS_CPUTIME_ID) - search.worked_before);
    }
    return now > search.deadline;
}

// The index of the first block that ends above an address.
static size_t first_ending_above(uintptr_t address) {
    size_t low = 0, high = search.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (block_range(&search.entries[middle].block).end <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void reach(size_t index) {
    Entry *entry = &search.entries[index];
    if (search.in_any_allocator && entry->block.sort == SORT_BUNDLED) {
        return;
    }
    if (entry->leader == UNSEEN) {
        entry->leader = search.leader;
        search.to_read[search.to_read_count++] = index;
        search.unseen--;
    } else if (entry->leader == (int64_t)index && search.leader >= 0) {
        entry->leader = search.leader;
    }
}

// Code may keep only the end of a block, as for a stack that grows down. But a mapping's end is also its neighbour's
// start, so that counts only if the mapping has been used there.
static bool is_end_of(const Block *block, uintptr_t word) {
    return word == block_range(block).end &&
           (!is_mapping(block->sort) || regions_resident_bytes((Range){word - 1, word}) > 0);
}

static void follow(uintptr_t word) {
    if (word < ~search.entries[0].block.hidden) {
        return;
    }
    size_t index = first_ending_above(word);
    if (index < search.count && word >= ~search.entries[index].block.hidden) {
        reach(index);
    } else if (index > 0 && is_end_of(&search.entries[index - 1].block, word)) {
        reach(index - 1);
    }
}

static void read_run(Range run, void *context UNUSED) {
    static uintptr_t words[WORDS_AT_ONCE];
    for (uintptr_t at = (run.start + 7) / 8 * 8; at + 8 <= run.end && !is_late();) {
        size_t wanted = run.end - at < sizeof words ? run.end - at : sizeof words;
        ssize_t got = pread(search.memory, words, wanted, (off_t)at);
        for (ssize_t i = 0; i < got / 8; i++) {
            follow(words[i]);
        }
        at = got >= 8 ? at + (size_t)got / 8 * 8 : (at / PAGE + 1) * PAGE;
    }
}

// Millions of small blocks lie side by side, and a call of the kernel for each would take most of the time. Returns
// false if the range is not within one page.
static bool read_from_page(Range range) {
    uintptr_t page = range.start / sizeof page_copy * sizeof page_copy;
    if (range.end > page + sizeof page_copy) {
        return false;
    }
    if (page != search.copied_page) {
        search.copied_page = !is_late() && memory_read(search.memory, page, page_copy, sizeof page_copy) ? page : 0;
    }
    for (size_t i = (range.start - page + 7) / 8; search.copied_page != 0 && i < (range.end - page) / 8; i++) {
        follow(page_copy[i]);
    }
    return true;
}

// Pages that were never touched hold nothing, and there may be terabytes of them.
static void read_range(Range range) {
    if (read_from_page(range)) {
        return;
    }
    if (range.end - range.start < (search.swapping ? LARGEST_SWAPPED : LARGE)) {
        read_run(range, NULL);
    } else {
        regions_each_resident(range, read_run, NULL);
    }
}

static void read_found_blocks(void) {
    while (search.to_read_count > 0) {
        read_range(block_range(&search.entries[search.to_read[--search.to_read_count]].block));
    }
}

static int extend_to_librarys_end(struct dl_phdr_info *listed, size_t size UNUSED, void *context) {
    Range *range = context;
    Loaded library = loaded_from(listed);
    range->end = loaded_holder(&library, range->start) != NULL ? loaded_range(&library).end : range->end;
    return range->end != range->start;
}

static void read_between_blocks(Range range) {
    for (size_t i = first_ending_above(range.start); i < search.count && range.start < range.end; i++) {
        Range block = block_range(&search.entries[i].block);
        if (block.start > range.start) {
            read_range((Range){range.start, block.start < range.end ? block.start : range.end});
        }
        range.start = block.end;
    }
    if (range.start < range.end) {
        read_range(range);
    }
}

// The agent's own variables have the bounds of the JVM's regions, which are those of their neighbours too.
static void read_roots(Range range) {
    read_between_blocks((Range){range.start, range.end < watch.self.start ? range.end : watch.self.start});
    read_between_blocks((Range){range.start > watch.self.end ? range.start : watch.self.end, range.end});
}

// An allocator's free memory is full of old pointers. That of glibc is in its arenas, and that of another is anywhere.
// But once the table has filled, it cannot be told from the blocks that have no record, and whose pointers count.
static void read_region(RegionKind kind, Range range, void *context UNUSED) {
    bool is_all_known = !LOAD_RELAXED(watch.overflowed);
    // What this thread's earlier calls have left below its Java frames is dead.
    range.start = range_holds(range, search.java_frame) ? search.java_frame : range.start;
    if (kind == REGION_ANONYMOUS && is_all_known) {
        // Only a library's zeroed variables are known not to be an allocator's.
        Range library = {range.start, range.start};
        dl_iterate_phdr(extend_to_librarys_end, &library);
        read_roots(library);
        search.in_any_allocator = true;
        read_roots((Range){watch.glibc ? library.end : range.end, range.end});
        search.in_any_allocator = false;
    } else if (kind == REGION_STACK || kind == REGION_DATA || kind == REGION_ANONYMOUS ||
               (kind == REGION_ARENA && !is_all_known)) {
        read_roots(range);
    }
}

// The bundled allocator's mappings from before its hooks worked may hold its blocks.
static bool is_live_memory(const Block *block) {
    return is_memory(block->sort) && block->fate != FREED_LATE &&
           !(is_mapping(block->sort) && watch.bundled != NULL &&
             frame_library(block->native_stack->owner) == watch.bundled);
}

static bool has_found_all(void) {
    return search.unseen == 0 || is_late();
}

static void count_block(const Block *block UNUSED, void *count) {
    ++*(size_t *)count;
}

// A runtime may keep the address of what it has reserved in any form, so that is a root.
static void copy_block(const Block *block, void *context UNUSED) {
    if (search.count < search.capacity && is_live_memory(block) && block->sort != SORT_RESERVED) {
        search.entries[search.count++] = (Entry){*block, UNSEEN};
        block_share(block);
    }
}

static int by_address(const void *left, const void *right) {
    uintptr_t first = ((const Entry *)left)->block.hidden, second = ((const Entry *)right)->block.hidden;
    return (first < second) - (first > second);
}

static Entry *entry_of(const Block *block) {
    size_t index = first_ending_above(~block->hidden);
    const Block *copy = &search.entries[index].block;
    bool same = index < search.count && copy->hidden == block->hidden && copy->size == block->size &&
                copy->native_stack == block->native_stack && copy->call == block->call;
    return same ? &search.entries[index] : NULL;
}

// The JVM keeps its pointers where the search cannot see. A block that is new may have taken over those of an old one.
static void read_if_root(const Block *block, void *context UNUSED) {
    if (!is_live_memory(block)) {
        return;
    }
    if (entry_of(block) == NULL) {
        read_range(block_range(block));
    } else if (block->native_stack->role != ROLE_LIBRARY || !native_stack_is_seen_whole(block->native_stack)) {
        follow(~block->hidden);
    }
}

// Each block that is still unseen leads those that it points to, until another is found to point to it.
static void group_lost_blocks(void) {
    for (size_t i = 0; i < search.count; i++) {
        if (search.entries[i].leader == UNSEEN) {
            search.leader = (int64_t)i;
            follow(~search.entries[i].block.hidden);
            read_found_blocks();
        }
    }
}

static const Entry *leader_of(Entry *entry) {
    while (&search.entries[entry->leader] != entry) {
        entry->leader = search.entries[entry->leader].leader;
        entry = &search.entries[entry->leader];
    }
    return entry;
}

static void set_fate(const Block *block, void *context UNUSED) {
    Entry *entry = entry_of(block);
    if (entry == NULL || entry->leader < 0) {
        return;
    }
    const Entry *leader = leader_of(entry);
    Block lost = *block;
    lost.fate = leader == entry || is_mapping(leader->block.sort) != is_mapping(block->sort) ? LOST : LOST_WITH_ANOTHER;
    if (lost.fate == LOST_WITH_ANOTHER) {
        lost.call = leader->block.call;
        lost.native_stack = leader->block.native_stack;
    }
    block_share(&lost);
    blocks_replace(&lost);
}

static const char *search_copy(void) {
    blocks_each(copy_block, NULL);
    qsort(search.entries, search.count, sizeof(Entry), by_address);
    search.unseen = search.count;
    search.leader = REACHED;
    blocks_each(read_if_root, NULL);
    read_found_blocks();
    if (search.unseen > 0 && !regions_each(search.memory, read_region, NULL)) {
        return "the process's memory cannot be read through /proc";
    }
    read_found_blocks();
    if (search.unseen > 0 && !java_heap_read_words(&(WordReader){follow, has_found_all})) {
        return "the JVM does not let its heap be walked";
    }
    blocks_each(read_if_root, NULL);
    read_found_blocks();
    group_lost_blocks();
    if (is_late()) {
        return "it would have taken more than 20 s";
    }
    blocks_each(set_fate, NULL);
    return NULL;
}

typedef struct {
    uint16_t era;
    bool exist;
} Candidates;

static void look_for_candidate(const Block *block, void *context) {
    Candidates *candidates = context;
    const JavaStack *stack = call_stack(block->call);
    candidates->exist |= is_live_memory(block) && block_is_from(block, candidates->era) &&
                         block->native_stack->role == ROLE_LIBRARY && native_stack_is_seen_whole(block->native_stack) &&
                         (stack == NULL || !stack->in_direct_buffer);
}

bool search_may_find_any(uint16_t era) {
    Candidates candidates = {era, false};
    blocks_each(look_for_candidate, &candidates);
    return candidates.exist;
}

const char *search_for_lost_blocks(bool swapping) {
    if (watch.inspects) {
        quarantine_empty();
    }
    JavaCall java;
    hotspot_java_call(&java);
    size_t count = 0;
    blocks_each(count_block, &count);
    size_t capacity = count + count / 8 + PAGE, bytes = (capacity + 1) * (sizeof(Entry) + sizeof(size_t));
    search = (typeof(search)){.entries = pages_take(bytes),
                              .capacity = capacity,
                              .memory = memory_open(),
                              .swapping = swapping,
                              .java_frame = java.sp,
                              .worked_before = os_read_clock(CLOCK_PROCESS_CPUTIME_ID),
                              .deadline = os_coarse_clock() + PATIENCE_SECONDS * INT64_C(1000000000)};
    const char *obstacle = "there was no memory for it";
    if (search.entries != NULL) {
        search.to_read = (size_t *)(search.entries + capacity + 1);
        obstacle = search_copy();
    }
    for (size_t i = 0; i < search.count; i++) {
        block_leave(&search.entries[i].block);
    }
    pages_give_back(search.entries, bytes);
    if (search.memory >= 0) {
        close(search.memory);
    }
    return obstacle;
}
