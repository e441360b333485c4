// Each thread counts bytes down from a random number, so a block is offered with a chance that grows with its size.
// A place that is offered too many then has only some of them recorded. Each place has its own rate, so that a busy one
// does not hide a slow leak beside it. It is all done in whole numbers, since floating point would raise the caller's
// flags.
#include "sampling.h"

#include "frees.h"
#include "hotspot.h"
#include "quarantine.h"
#include "redirect.h"
#include "search.h"
#include "visits.h"

#include <errno.h>
#include <malloc.h>

enum {
    INTERVAL = 32 << 10, // the mean number of bytes between offers
    PLACE_BITS = 10,
    MAX_SHIFT = 24,
    SAMPLES_A_SECOND = 200, // for all places together
    LEAST_QUOTA = 4,
    MOST_QUOTA = 64,
    ROOMY_COUNT = 8192, // with more live samples than this, many frees would have to look in the table
};

// A caller and a class of sizes. Threads update it without a lock: a lost update only changes a rate, and each sample
// is weighed by the rate that picked it.
typedef struct {
    uint16_t taken; // in this second, since the rate last changed
    uint8_t shift;  // the interval is INTERVAL << shift
} Place;

static Place places[1 << PLACE_BITS];
static uint16_t quota = MOST_QUOTA;
static uint8_t least_shift;
static int64_t taken_in_all;
static uint64_t seeds;

static uint64_t next_random(void) {
    uint64_t bits = allocating.random += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

// -ln(u) * INTERVAL for a random u below 1. Between two powers of 2, a parabola is within 0.01 of the logarithm.
static uint64_t next_countdown(void) {
    const uint64_t one = 1 << 16, bulge = 22540, ln2 = 45426; // 1, 0.3439 and 0.6931
    uint64_t u = next_random() | 1, zeros = (uint64_t)__builtin_clzll(u);
    uint64_t fraction = (u << zeros >> 47) - one;
    uint64_t minus_log2 = (zeros + 1) * one - fraction - fraction * (one - fraction) / one * bulge / one;
    return minus_log2 * ln2 / one * INTERVAL / one;
}

// The weight that makes up for the chance of being due, 1 - e^-x, where e^-x is taken as (1 - x / 4096)^4096.
static uint64_t weight_of_being_due(size_t size) {
    const uint64_t one = UINT64_C(1) << 62;
    uint64_t missed = size < 32 * INTERVAL ? one - one / 4096 / INTERVAL * size : 0;
    for (int power = 1; power < 4096; power *= 2) {
        missed = (uint64_t)((unsigned __int128)missed * missed >> 62);
    }
    return one / ((one - missed) / UNIT_WEIGHT);
}

static Place *place_of(uintptr_t caller, size_t size) {
    uint64_t size_class = size < 1024 ? size / 16 : 128 - (uint64_t)__builtin_clzll(size);
    return &places[hash_more(scatter(caller), size_class) >> (64 - PLACE_BITS)];
}

// Returns for how many offered blocks this one stands, as a weight, or 0 if it is not to be recorded.
static uint64_t thin_out(Place *place, size_t size) {
    uint8_t own = LOAD_RELAXED(place->shift), least = LOAD_RELAXED(least_shift);
    uint8_t shift = own > least ? own : least;
    uint64_t interval = (uint64_t)INTERVAL << shift, share = size > INTERVAL ? size : INTERVAL;
    if ((next_random() & (interval - 1)) >= share) {
        return 0;
    }
    uint16_t taken = LOAD_RELAXED(place->taken) + 1;
    if (taken > LOAD_RELAXED(quota) && shift < MAX_SHIFT) {
        STORE_RELAXED(place->shift, shift + 1);
        taken = taken * 7 / 8;
    }
    STORE_RELAXED(place->taken, taken);
    __atomic_add_fetch(&taken_in_all, 1, __ATOMIC_RELAXED);
    return share >= interval ? UNIT_WEIGHT : UNIT_WEIGHT * interval / share;
}

// An allocator may call its own functions, directly or with a jump that leaves our hook as the caller. A native method
// that ends in a jump to malloc leaves its own return address, which may have been diverted.
static bool is_allocators(uintptr_t caller) {
    const Library *bundled = LOAD_ACQUIRE(watch.bundled);
    return cpu_return_address(&caller) != (uintptr_t)diverted_return &&
           (range_holds(watch.allocator, caller) || (bundled != NULL && range_holds(bundled->code, caller)) ||
            range_holds(watch.self, caller) || redirect_is_inside(caller));
}

// Returns false if the thread already had its seed.
static bool seed_thread(void) {
    bool first = allocating.random == 0;
    if (first) {
        allocating.random = hash_more((uintptr_t)&allocating, __atomic_add_fetch(&seeds, 1, __ATOMIC_RELAXED)) | 1;
    }
    return first;
}

static uint64_t weigh(uintptr_t caller, size_t size) {
    // A thread's first block is due only because its countdown has not begun.
    bool first = seed_thread();
    allocating.countdown = watch.exact || allocating.aborting ? 0 : next_countdown();
    if (allocating.busy || !LOAD_ACQUIRE(watch.on) || size == 0 || is_allocators(caller)) {
        return 0;
    }
    // The JVM's own blocks only count in the account, so check mode samples them too.
    bool sampled = !watch.exact || range_holds(watch.jvm, caller);
    if (sampled && (first || watch.exact) && next_countdown() >= size) {
        return 0;
    }
    uint64_t weight = sampled ? thin_out(place_of(caller, size), size) : UNIT_WEIGHT;
    return sampled && weight != 0 ? (uint64_t)((unsigned __int128)weight * weight_of_being_due(size) / UNIT_WEIGHT)
                                  : weight;
}

OWN_FRAME size_t sampling_fence(size_t size, const void *caller) {
    if (!LOAD_ACQUIRE(watch.inspects) || !LOAD_ACQUIRE(watch.on) || allocating.busy || is_jvms_call(caller) ||
        is_allocators((uintptr_t)caller)) {
        return 0;
    }
    seed_thread();
    return fences_plan(size, caller == NULL, next_random());
}

uint64_t sampling_weigh_call(uint64_t place) {
    seed_thread();
    return watch.exact ? UNIT_WEIGHT : thin_out(place_of(place, 0), 0);
}

__attribute__((always_inline)) inline void sampling_record(Block *block, const void *caller) {
    JavaCall java;
    uintptr_t *return_slot;
    hotspot_java_call(&java);
    block->native_stack = native_stack_take(caller, &java, &return_slot);
    if (block->fence.marks != 0 && !native_stack_is_seen_whole(block->native_stack)) {
        block->fence = (Fence){0};
    }
    // The JDK's mapped buffers are counted as handles.
    if (block->sort == SORT_SHARED && block->native_stack->role != ROLE_LIBRARY) {
        block_leave(block);
        return;
    }
    block->call = block->native_stack->role != ROLE_JVM ? call_join(java.sp, return_slot) : NULL;
    // If the call from Java has found no room, its block would be taken for a native thread's.
    bool has_room = block->call != NULL || return_slot == NULL || !LOAD_RELAXED(watch.overflowed);
    has_room ? blocks_add(block) : block_leave(block);
}

OWN_FRAME void *sampling_offer(void *address, size_t size, size_t filled, size_t fence, Sort sort, const void *caller) {
    bool is_inspected = sort == SORT_MALLOC && LOAD_ACQUIRE(watch.inspects) && LOAD_ACQUIRE(watch.on);
    if (is_inspected) {
        quarantine_forget((uintptr_t)address);
    }
    uint64_t weight = weigh((uintptr_t)caller, size > 0 ? size : fence);
    if (weight == 0 || address == NULL) {
        return address;
    }
    int error = errno;
    bool was_busy = begin_busy();
    if (watch.exact && filled < size) {
        // realloc copies all the room that a block has. Unsafe's blocks, with no caller, may follow a header.
        bool knows_room = watch.glibc && caller != NULL && sort == SORT_MALLOC;
        search_clear_old_pointers(address, filled, knows_room ? malloc_usable_size(address) : size);
    }
    Block block = block_new((uintptr_t)address, size, weight, sort);
    if (is_jvms_call(caller)) {
        native_stack_share(block.native_stack = &jvm_native_stack);
        blocks_add(&block);
    } else {
        if (is_inspected) {
            fence_build(&block, fence);
            block.fence.marks |= frees_is_new(caller) ? FROM_NEW : 0;
            visit_note((uintptr_t)address);
        }
        sampling_record(&block, caller);
    }
    end_busy(was_busy);
    errno = error;
    return (void *)~block.hidden;
}

void sampling_tick(void) {
    STORE_RELAXED(watch.seconds, watch.seconds + 1);
    for (size_t i = 0; i < 1 << PLACE_BITS; i++) {
        int shift = LOAD_RELAXED(places[i].shift);
        for (int expected = LOAD_RELAXED(places[i].taken) + 1; shift > 0 && 2 * expected <= quota; expected *= 2) {
            shift--;
        }
        STORE_RELAXED(places[i].shift, (uint8_t)shift);
        STORE_RELAXED(places[i].taken, 0);
    }

    int64_t taken = __atomic_exchange_n(&taken_in_all, 0, __ATOMIC_RELAXED);
    if (taken > SAMPLES_A_SECOND && quota > LEAST_QUOTA) {
        STORE_RELAXED(quota, quota / 2);
    } else if (taken < SAMPLES_A_SECOND / 4 && quota < MOST_QUOTA) {
        STORE_RELAXED(quota, quota * 2);
    }
    int64_t crowding = blocks_count() / ROOMY_COUNT;
    STORE_RELAXED(least_shift, (uint8_t)(crowding < MAX_SHIFT ? crowding : MAX_SHIFT));
}

void sampling_start(void) {
    STORE_RELAXED(seeds, (uint64_t)os_precise_clock());
    STORE_RELEASE(watch.on, true);
}
