#include "quarantine.h"

#include "../guard.h"
#include "hotspot.h"
#include "pool.h"
#include "visits.h"

#include <errno.h>
#include <string.h>

enum { FREED_BITS = 15, MOST_BYTES = 32 << 20, QUICK_BYTES = 4096, NANOS_A_BLOCK = 60 };

// Each block that is held back costs its size and some more. Without credit, only the first from each place are.
enum { COST_OF_A_BLOCK = 1024, MOST_CREDIT = 512 << 20, CREDIT_A_SECOND = 128 << 20, FIRST_OF_A_PLACE = 16 };

// What `hidden` is while a thread works on a record.
enum { CLAIMED = 1 };

// Together they also tell which word has changed, if only one has.
typedef struct {
    uint64_t plain, weighted;
} Sums;

// A later block with the same hash takes its place.
typedef struct {
    uintptr_t hidden;
    uint32_t size;
    uint32_t held; // the bytes that the allocator is waiting for, or 0
    uint16_t lead; // from the allocator's address to this one
    bool is_array; // a copy of a Java array's elements
    Sums sums;
    Step allocated, freed;
} Freed;

// The hidden addresses of what is held back, in turn. Each class of sizes has its own, so that a few large blocks do
// not drive out all the small ones.
typedef struct {
    uint32_t largest, first, length;
    uint32_t next;
} Queue;

static Queue queues[] = {{512, 0, 8192, 0}, {8 << 10, 8192, 1024, 0}, {128 << 10, 9216, 64, 0}, {2 << 20, 9280, 7, 0}};
enum { QUEUES = sizeof queues / sizeof *queues, PLACES = 9287 };
static uintptr_t queued[PLACES];

static Freed *freed;
static int64_t held_bytes[2], credit = MOST_CREDIT;

static Freed *record_of(uintptr_t address) {
    return &freed[hash_nearby(address, 4, FREED_BITS)];
}

// Returns NULL unless the record is this address's.
static Freed *claim(uintptr_t address) {
    Freed *record = record_of(address);
    uintptr_t hidden = ~address;
    return LOAD_RELAXED(record->hidden) == hidden && hidden > CLAIMED &&
                   COMPARE_AND_SET(record->hidden, hidden, CLAIMED)
               ? record
               : NULL;
}

static Sums sums_of(uintptr_t address, size_t size) {
    // From 0, the sum of a block with one pointer would be that pointer, and the search for lost blocks would find it.
    Sums sums = {scatter(1), 0};
    uint64_t word;
    for (size_t at = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)address + at, sizeof word);
        sums.weighted += sums.plain += word;
    }
    word = 0;
    for (size_t at = size / sizeof word * sizeof word; at < size; at++) {
        word |= (uint64_t)((const uint8_t *)address)[at] << 8 * (at % sizeof word);
    }
    sums.weighted += sums.plain += word;
    return sums;
}

// Returns -1 unless exactly one word can explain the change.
static int64_t offset_of_write(const Freed *record, Sums now) {
    uint64_t change = now.plain - record->sums.plain, words = record->size / sizeof change + 1;
    int64_t offset = -1;
    for (uint64_t index = 0; index < words && change != 0; index++) {
        if (change * (words - index) == now.weighted - record->sums.weighted) {
            if (offset >= 0) {
                return -1;
            }
            offset = (int64_t)(index * sizeof change) + __builtin_ctzll(change) / 8;
        }
    }
    return offset;
}

OWN_FRAME static void report(const Freed *record, MemoryProblem problem, int64_t distance, Moment moment) {
    faults_report(&(Evidence){problem, record->size, distance, record->allocated, record->freed}, moment);
}

// The record must have been claimed.
static void inspect(Freed *record, uintptr_t address, Inspection *inspection) {
    if (record->held == 0 || (inspection->is_quick && record->size > QUICK_BYTES)) {
        return;
    }
    Sums now = sums_of(address, record->size);
    inspection->work += NANOS_A_BLOCK + record->size / 8;
    if (now.plain != record->sums.plain || now.weighted != record->sums.weighted) {
        inspection->has_found = true;
        if (inspection->dealing == REPORT) {
            report(record, record->is_array ? WROTE_AFTER_RELEASE : WROTE_AFTER_FREE, offset_of_write(record, now),
                   inspection->moment);
        }
        record->sums = inspection->dealing == ONLY_LOOK ? record->sums : now;
    }
}

static void count_held(const Freed *record, bool is_new) {
    bool is_large = record->held > queues[QUEUES - 2].largest;
    __atomic_add_fetch(&held_bytes[is_large], is_new ? (int64_t)record->held : -(int64_t)record->held,
                       __ATOMIC_RELAXED);
}

// Returns the memory that a claimed record has held back, or NULL.
OWN_FRAME static void *let_go(Freed *record, uintptr_t address) {
    if (record->held == 0) {
        return NULL;
    }
    inspect(record, address, &(Inspection){.dealing = REPORT, .moment = LATER});
    count_held(record, false);
    record->held = 0;
    return (void *)(address - record->lead);
}

static void leave(Step *step) {
    call_leave(step->call);
    native_stack_leave(step->native_stack);
    *step = (Step){NULL, NULL};
}

static void clear(Freed *record) {
    leave(&record->allocated);
    leave(&record->freed);
    STORE_RELEASE(record->hidden, 0);
}

static void empty(Freed *record, uintptr_t address) {
    void *base = let_go(record, address);
    clear(record);
    if (base != NULL) {
        fences_release(address, base);
    }
}

// The record stays, so that a second free is still known for one.
OWN_FRAME static void evict(uintptr_t address, bool wipes) {
    Freed *record = claim(address);
    if (record != NULL) {
        void *base = let_go(record, address);
        if (base != NULL && wipes) {
            memset((void *)address, 0, record->size);
        }
        STORE_RELEASE(record->hidden, ~address);
        if (base != NULL) {
            fences_release(address, base);
        }
    }
}

// Returns the address's record, claimed and empty, or NULL if another thread is working on it.
OWN_FRAME static Freed *make_room(uintptr_t address) {
    uintptr_t before = ~LOAD_RELAXED(record_of(address)->hidden), none = 0;
    Freed *record = claim(before);
    if (record != NULL) {
        empty(record, before);
    }
    record = record_of(address);
    return COMPARE_AND_SET(record->hidden, none, CLAIMED) ? record : NULL;
}

static bool is_among_first(const NativeStack *place) {
    return place != NULL && LOAD_RELAXED(place->frees) <= FIRST_OF_A_PLACE;
}

// Java stacks are slow to take, so for a block that has none only the first frees from each place get one. And records
// go only when others take their place, so they must leave room for live blocks.
OWN_FRAME Step quarantine_step(const Block *block, const void *caller) {
    if (java_stacks_are_crowded() || LOAD_RELAXED(block_pool.used) > block_pool.limit / 4 * 3) {
        return (Step){NULL, NULL};
    }
    JavaCall java;
    uintptr_t *return_slot;
    hotspot_java_call(&java);
    NativeStack *place = native_stack_take(caller, &java, &return_slot);
    if (is_among_first(place)) {
        STORE_RELAXED(place->frees, LOAD_RELAXED(place->frees) + 1);
    }
    bool gets_stack = is_among_first(place) || (block != NULL && call_stack(block->call) != NULL);
    return (Step){gets_stack ? call_join(java.sp, return_slot) : NULL, place};
}

// `block` is NULL for an array's elements. `bytes` are all that the allocator gave.
static inline void add(const Block *block, Range range, void *base, size_t bytes, Step free) {
    Freed *record = make_room(range.start);
    Queue *queue = queues;
    while (queue < queues + QUEUES && bytes > queue->largest) {
        queue++;
    }
    bool is_held = record != NULL && (is_among_first(free.native_stack) || LOAD_RELAXED(credit) > 0) && base != NULL &&
                   queue < queues + QUEUES &&
                   quarantine_bytes(false) + quarantine_bytes(true) + (int64_t)bytes <= MOST_BYTES;
    if (record == NULL) {
        leave(&free);
    } else {
        record->freed = free;
        if (block != NULL && free.native_stack != NULL && native_stack_share(block->native_stack)) {
            record->allocated =
                (Step){free.call != NULL && call_share(block->call) ? block->call : NULL, block->native_stack};
        }
        record->size = (uint32_t)(range.end - range.start < UINT32_MAX ? range.end - range.start : UINT32_MAX);
        record->is_array = block == NULL;
        if (is_held) {
            record->held = (uint32_t)bytes;
            record->lead = (uint16_t)(range.start - (uintptr_t)base);
            record->sums = sums_of(range.start, record->size);
            count_held(record, true);
        }
        STORE_RELEASE(record->hidden, ~range.start);
    }
    if (is_held) {
        credit_add(&credit, -(int64_t)(range.end - range.start) - COST_OF_A_BLOCK, MOST_CREDIT);
        visit_note(range.start);
        uintptr_t *place =
            &queued[queue->first + __atomic_fetch_add(&queue->next, 1, __ATOMIC_RELAXED) % queue->length];
        uintptr_t oldest = ~__atomic_exchange_n(place, ~range.start, __ATOMIC_RELAXED);
        if (oldest != range.start) {
            evict(oldest, false);
        }
    } else if (base != NULL) {
        fences_release(range.start, base);
    }
}

OWN_FRAME void quarantine_add(const Block *block, void *base, Step free) {
    add(block, block_range(block), base, block->size + fence_length(block->fence), free);
}

static bool add_guard(Guard *guard, size_t bytes) {
    if (LOAD_RELAXED(credit) <= 0 || guard->bytes == 0 || allocating.busy || !LOAD_ACQUIRE(watch.on)) {
        return false;
    }
    int error = errno;
    bool was_busy = begin_busy();
    uintptr_t elements = (uintptr_t)guard_elements(guard);
    add(NULL, (Range){elements, elements + guard->bytes}, guard, bytes, quarantine_step(NULL, NULL));
    end_busy(was_busy);
    errno = error;
    return true;
}

bool quarantine_start(void) {
    freed = pages_take(sizeof *freed << FREED_BITS);
    if (freed != NULL) {
        guards_end_with(add_guard);
    }
    return freed != NULL;
}

OWN_FRAME void quarantine_report_second_free(uintptr_t address) {
    Freed *record = claim(address);
    if (record == NULL) {
        return;
    }
    // After an attach, code may have got the address again through a pointer that goes round the hooks.
    if (!record->is_array && (record->held != 0 || !settings.attached)) {
        report(record, FREED_TWICE, -1, AT_CULPRITS_FREE);
    }
    empty(record, address);
}

void quarantine_forget(uintptr_t address) {
    Freed *record = claim(address);
    if (record != NULL) {
        // It is still held back only if a second free went unseen. Its memory has a new owner then.
        count_held(record, false);
        record->held = 0;
        clear(record);
    }
}

void quarantine_inspect(uintptr_t address, Inspection *inspection) {
    Freed *record = claim(address);
    if (record != NULL) {
        inspect(record, address, inspection);
        STORE_RELEASE(record->hidden, ~address);
    }
}

void quarantine_inspect_all(Inspection *inspection) {
    for (size_t i = 0; i < PLACES; i++) {
        quarantine_inspect(~LOAD_RELAXED(queued[i]), inspection);
    }
}

void quarantine_empty(void) {
    for (size_t i = 0; i < 1 << FREED_BITS; i++) {
        evict(~LOAD_RELAXED(freed[i].hidden), true);
    }
}

void quarantine_tick(void) {
    credit_add(&credit, CREDIT_A_SECOND, MOST_CREDIT);
}

int64_t quarantine_bytes(bool of_large_blocks) {
    return LOAD_RELAXED(held_bytes[of_large_blocks]);
}
