// A thread claims a slot by changing its key, and no thread ever waits for another. A group never leaves its bucket, so
// none can lose its way either.
#include "blocks.h"

#include "pool.h"

enum { SAMPLED_BITS = 12, EXACT_BITS = 16, COUNTER_BITS = 6, GROUP_SLOTS = 7 };

// Any other key is a block's hidden address.
enum { EMPTY, CLAIMED };

// The fields of a Block. blocks_each reads them while they may change.
typedef struct {
    size_t size;
    uint64_t weight;
    NativeStack *native_stack;
    Call *call;
    uint32_t born;
    uint8_t sort, fate;
} Slot;

// A free that finds nothing reads only the first cache line.
typedef struct Group {
    _Alignas(64) uintptr_t keys[GROUP_SLOTS];
    struct Group *next;
    Slot slots[GROUP_SLOTS];
} Group;

// There are several, so that threads seldom write to the same one.
typedef struct {
    _Alignas(64) int64_t count;
    int64_t freed_bytes;
} Counters;

uint8_t address_filter[1 << FILTER_BITS];
static Group **buckets;
static int bucket_bits;
static Counters counters[1 << COUNTER_BITS];

void block_share(const Block *block) {
    native_stack_share(block->native_stack);
    call_share(block->call);
}

void block_leave(const Block *block) {
    native_stack_leave(block->native_stack);
    call_leave(block->call);
}

bool blocks_start(void) {
    bucket_bits = watch.exact ? EXACT_BITS : SAMPLED_BITS;
    buckets = pages_take(sizeof *buckets << bucket_bits);
    return buckets != NULL && mappings_start();
}

void blocks_notice_every_free(void) {
    for (size_t i = 0; i < sizeof address_filter; i++) {
        STORE_RELAXED(address_filter[i], UINT8_MAX);
    }
}

static Group **bucket_of(uintptr_t hidden) {
    return &buckets[hash_nearby(~hidden, 7, bucket_bits)];
}

static Counters *counters_of(uintptr_t hidden) {
    return &counters[scatter(~hidden) >> (64 - COUNTER_BITS)];
}

static void count_block(uintptr_t hidden, int change) {
    uint8_t *filter = blocks_filter_count((const void *)~hidden), count = LOAD_RELAXED(*filter);
    while (count != UINT8_MAX && !COMPARE_AND_SET(*filter, count, (uint8_t)(count + change))) {
    }
    if (!watch.exact) {
        __atomic_add_fetch(&counters_of(hidden)->count, change, __ATOMIC_RELAXED);
    }
}

static void read_slot(const Slot *slot, uintptr_t hidden, Block *block) {
    *block = (Block){.hidden = hidden,
                     .size = LOAD_RELAXED(slot->size),
                     .native_stack = LOAD_ACQUIRE(slot->native_stack),
                     .call = LOAD_ACQUIRE(slot->call),
                     .weight = LOAD_RELAXED(slot->weight),
                     .born = LOAD_RELAXED(slot->born),
                     .sort = LOAD_RELAXED(slot->sort),
                     .fate = LOAD_RELAXED(slot->fate)};
}

static void write_slot(Slot *slot, const Block *block) {
    STORE_RELAXED(slot->size, block->size);
    STORE_RELEASE(slot->native_stack, block->native_stack);
    STORE_RELEASE(slot->call, block->call);
    STORE_RELAXED(slot->weight, block->weight);
    STORE_RELAXED(slot->born, block->born);
    STORE_RELAXED(slot->sort, block->sort);
    STORE_RELAXED(slot->fate, block->fate);
}

// Claims a slot that has this key. Returns its group, or NULL.
static Group *claim(Group **bucket, uintptr_t key, int *index) {
    for (Group *group = LOAD_ACQUIRE(*bucket); group != NULL; group = group->next) {
        for (int i = 0; i < GROUP_SLOTS; i++) {
            uintptr_t found = LOAD_RELAXED(group->keys[i]);
            if (found == key && COMPARE_AND_SET(group->keys[i], found, CLAIMED)) {
                *index = i;
                return group;
            }
        }
    }
    return NULL;
}

static bool take_out(uintptr_t hidden, Block *removed) {
    int index;
    Group *group = hidden > CLAIMED ? claim(bucket_of(hidden), hidden, &index) : NULL;
    if (group != NULL) {
        read_slot(&group->slots[index], hidden, removed);
        STORE_RELEASE(group->keys[index], EMPTY);
        count_block(hidden, -1);
    }
    return group != NULL;
}

static void put_in(const Block *block) {
    int index = 0;
    Group **bucket = bucket_of(block->hidden), *group = claim(bucket, EMPTY, &index);
    if (group == NULL && (group = pool_take(&block_pool, sizeof *group)) != NULL) {
        group->keys[index] = CLAIMED;
        PUBLISH(*bucket, group);
    }
    if (group == NULL) {
        STORE_RELAXED(watch.overflowed, true);
        block_leave(block);
        return;
    }
    write_slot(&group->slots[index], block);
    count_block(block->hidden, +1);
    STORE_RELEASE(group->keys[index], block->hidden);
}

// Code that calls free through a pointer from before the hooks goes round them. Its blocks only seem to stay.
static void distrust(const Block *stale) {
    JavaStack *stack = call_stack(stale->call);
    if (stack != NULL) {
        STORE_RELAXED(stack->frees_unseen, true);
    } else if (stale->native_stack != &jvm_native_stack &&
               !__atomic_exchange_n(&stale->native_stack->frees_unseen, true, __ATOMIC_RELAXED)) {
        native_stack_share(stale->native_stack); // so that the mark stays
    }
}

OWN_FRAME static void add(const Block *block, bool replaces) {
    Block old;
    if (is_mapping(block->sort)) {
        mappings_add(block);
        return;
    }
    if (take_out(block->hidden, &old)) {
        if (!replaces && is_memory(old.sort)) {
            distrust(&old);
        }
        block_leave(&old);
    } else if (replaces) {
        block_leave(block); // it has been freed meanwhile
        return;
    }
    put_in(block);
}

void blocks_add(const Block *block) {
    add(block, false);
}

void blocks_replace(const Block *block) {
    add(block, true);
}

bool blocks_remove(const void *address, Block *removed) {
    if (!LOAD_ACQUIRE(watch.on) || !take_out(~(uintptr_t)address, removed)) {
        return false;
    }
    int64_t bytes = block_weighed_bytes(removed);
    __atomic_add_fetch(&counters_of(removed->hidden)->freed_bytes, bytes, __ATOMIC_RELAXED);
    return true;
}

OWN_FRAME void blocks_discard(uintptr_t address) {
    Block removed;
    if (take_out(~address, &removed)) {
        block_leave(&removed);
    }
}

void blocks_add_late(Block *block) {
    static uint64_t count;
    block->hidden = ~made_up_address(OF_A_LATE_ONE, __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED));
    block->fate = FREED_LATE;
    put_in(block);
}

int64_t blocks_count(void) {
    int64_t count = 0;
    for (size_t i = 0; i < 1 << COUNTER_BITS; i++) {
        count += LOAD_RELAXED(counters[i].count);
    }
    return count;
}

int64_t blocks_freed_bytes(void) {
    int64_t bytes = 0;
    for (size_t i = 0; i < 1 << COUNTER_BITS; i++) {
        bytes += LOAD_RELAXED(counters[i].freed_bytes);
    }
    return bytes;
}

// The block may be freed at any moment, and its native stack and call then serve another. They are its own if it is
// still there once they have been shared.
static void visit_slot(const Group *group, int index, BlockVisitor *visit, void *context) {
    const Slot *slot = &group->slots[index];
    uintptr_t key = LOAD_ACQUIRE(group->keys[index]);
    Block block;
    read_slot(slot, key, &block);
    if (key <= CLAIMED || !native_stack_share(block.native_stack)) {
        return;
    }
    if (call_share(block.call)) {
        if (LOAD_ACQUIRE(slot->native_stack) == block.native_stack && LOAD_ACQUIRE(slot->call) == block.call &&
            LOAD_ACQUIRE(group->keys[index]) == key) {
            visit(&block, context);
        }
        call_leave(block.call);
    }
    native_stack_leave(block.native_stack);
}

void blocks_each(BlockVisitor *visit, void *context) {
    for (size_t bucket = 0; bucket < (size_t)1 << bucket_bits; bucket++) {
        for (const Group *group = LOAD_ACQUIRE(buckets[bucket]); group != NULL; group = group->next) {
            for (int i = 0; i < GROUP_SLOTS; i++) {
                if (LOAD_RELAXED(group->keys[i]) > CLAIMED) {
                    visit_slot(group, i, visit, context);
                }
            }
        }
    }
    mappings_each(visit, context);
}
