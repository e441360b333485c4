#include "unwind.h"

#include "pool.h"

#include <string.h>

enum { CACHE_BITS = 14, LARGEST_FRAME = 8 << 20 };

// What has been found for one return address. Threads write entries without a lock, so one counts only if its check
// fits all its words.
typedef struct {
    uint64_t words[2];
    uint64_t check;
} Entry;

static Entry cache[1 << CACHE_BITS];

static uint64_t check_of(uintptr_t pc, uint32_t loads, const uint64_t *words) {
    return hash_more(hash_more(scatter(pc) + loads, words[0]), words[1]) | 1;
}

static void look_up_code(Walk *walk) {
    uintptr_t pc = walk->registers.pc;
    uint32_t loads = LOAD_RELAXED(watch.loads);
    Entry *entry = &cache[scatter(pc) >> (64 - CACHE_BITS)];
    uint64_t words[] = {LOAD_RELAXED(entry->words[0]), LOAD_ACQUIRE(entry->words[1])};
    _Static_assert(sizeof words == sizeof walk->code, "an entry holds a frame's code");
    if (LOAD_RELAXED(entry->check) == check_of(pc, loads, words)) {
        memcpy(&walk->code, words, sizeof words);
        return;
    }
    // A return address may be the first byte after its function.
    const Library *library = library_at(pc - 1);
    walk->code.library = pool_index(&stack_pool, library);
    walk->code.rule.base = FROM_NOWHERE;
    if (library != NULL) {
        cfi_find_rule(library, pc - 1, &walk->code.rule);
    }
    memcpy(words, &walk->code, sizeof words);
    STORE_RELAXED(entry->words[0], words[0]);
    STORE_RELEASE(entry->words[1], words[1]);
    STORE_RELAXED(entry->check, check_of(pc, loads, words));
}

void unwind_begin(Walk *walk, Range stack) {
    walk->return_slot = NULL;
    walk->readable_end = range_holds(stack, walk->registers.sp) ? stack.end : 0;
    look_up_code(walk);
}

// A saved register lies inside its frame. The size of a coroutine's stack is not known, so there the kernel is asked.
static bool can_read(Walk *walk, uintptr_t slot, uintptr_t frame_end) {
    if (slot < walk->registers.sp || slot >= frame_end || slot % sizeof slot != 0) {
        return false;
    }
    if (frame_end > walk->readable_end) {
        uintptr_t unknown = walk->readable_end > walk->registers.sp ? walk->readable_end : walk->registers.sp;
        if (!range_is_readable((Range){unknown, frame_end})) {
            return false;
        }
        walk->readable_end = (frame_end + SMALLEST_PAGE - 1) / SMALLEST_PAGE * SMALLEST_PAGE;
    }
    return true;
}

bool unwind_step(Walk *walk) {
    Registers *at = &walk->registers;
    FrameRule rule = walk->code.rule;
    uintptr_t end = (rule.base == FROM_FP ? at->fp : at->sp) + (uintptr_t)rule.size;
    uintptr_t return_slot = end + (uintptr_t)rule.return_at, fp_slot = end + (uintptr_t)rule.fp_at;
    if (rule.base == FROM_NOWHERE || end - at->sp > LARGEST_FRAME ||
        (rule.return_at == 0 ? at->link == 0 : !can_read(walk, return_slot, end)) ||
        (rule.fp_at != 0 && !can_read(walk, fp_slot, end))) {
        return false;
    }
    walk->return_slot = rule.return_at == 0 ? NULL : (uintptr_t *)return_slot;
    at->pc = cpu_return_address(rule.return_at == 0 ? &at->link : walk->return_slot);
    at->fp = rule.fp_at == 0 ? at->fp : *(const uintptr_t *)fp_slot;
    at->sp = end;
    at->link = 0;
    look_up_code(walk);
    return true;
}

const Library *unwind_library(const Walk *walk) {
    return pool_record(&stack_pool, walk->code.library);
}
