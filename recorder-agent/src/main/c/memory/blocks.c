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
    uint16_t era;
    uint8_t sort, fate;
    Fence fence;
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
static _Alignas(64) int64_t fence_bytes;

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
    // In time each bucket gets a group, which stays.
    while (bucket_bits > 1 && (int64_t)(sizeof(Group) << bucket_bits) > block_pool.limit / 2) {
        bucket_bits--;
    }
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

static void count_block(const Block *block, int change) {
    uint8_t *filter = blocks_filter_count((const void *)~block->hidden), count = LOAD_RELAXED(*filter);
    while (count != UINT8_MAX && !COMPARE_AND_SET(*filter, count, (uint8_t)(count + change))) {
    }
    if (!watch.exact) {
        __atomic_add_fetch(&counters_of(block->hidden)->count, change, __ATOMIC_RELAXED);
    } else if (block->fence.bits != 0) {
        __atomic_add_fetch(&fence_bytes, change * (int64_t)fence_length(block->fence), __ATOMIC_RELAXED);
    }
}

static void read_slot(const Slot *slot, uintptr_t hidden, Block *block) {
    *block = (Block){.hidden = hidden,
                     .size = LOAD_ACQUIRE(slot->size),
                     .native_stack = LOAD_ACQUIRE(slot->native_stack),
                     .call = LOAD_ACQUIRE(slot->call),
                     .weight = LOAD_RELAXED(slot->weight),
                     .born = LOAD_RELAXED(slot->born),
                     .era = LOAD_RELAXED(slot->era),
                     .sort = LOAD_RELAXED(slot->sort),
                     .fate = LOAD_RELAXED(slot->fate)};
    __atomic_load(&slot->fence, &block->fence, __ATOMIC_ACQUIRE);
}

static void write_slot(Slot *slot, const Block *block) {
    STORE_RELAXED(slot->size, block->size);
    STORE_RELEASE(slot->native_stack, block->native_stack);
    STORE_RELEASE(slot->call, block->call);
    STORE_RELAXED(slot->weight, block->weight);
    STORE_RELAXED(slot->born, block->born);
    STORE_RELAXED(slot->sort, block->sort);
    STORE_RELAXED(slot->fate, block->fate);
    STORE_RELAXED(slot->era, block->era);
    __atomic_store(&slot->fence, (Fence *)&block->fence, __ATOMIC_RELAXED);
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
        count_block(removed, -1);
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
    count_block(block, +1);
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
    block->fence = (Fence){0};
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

int64_t blocks_fence_bytes(void) {
    return LOAD_RELAXED(fence_bytes);
}

// The block may be freed at any moment, and its native stack and call then serve another. They are its own if it is
// still there once they have been shared.
static bool share_slot(const Group *group, int index, Block *block) {
    const Slot *slot = &group->slots[index];
    uintptr_t key = LOAD_ACQUIRE(group->keys[index]);
    read_slot(slot, key, block);
    if (key <= CLAIMED || !native_stack_share(block->native_stack)) {
        return false;
    }
    if (call_share(block->call)) {
        if (LOAD_ACQUIRE(slot->native_stack) == block->native_stack && LOAD_ACQUIRE(slot->call) == block->call &&
            LOAD_ACQUIRE(group->keys[index]) == key) {
            return true;
        }
        call_leave(block->call);
    }
    native_stack_leave(block->native_stack);
    return false;
}

static Group *group_of(uintptr_t hidden, int *index) {
    for (Group *group = LOAD_ACQUIRE(*bucket_of(hidden)); group != NULL; group = group->next) {
        for (*index = 0; *index < GROUP_SLOTS; ++*index) {
            if (LOAD_ACQUIRE(group->keys[*index]) == hidden) {
                return group;
            }
        }
    }
    return NULL;
}

bool blocks_find(uintptr_t address, Block *found, bool shared) {
    int index;
    const Group *group = ~address > CLAIMED ? group_of(~address, &index) : NULL;
    if (group == NULL) {
        return false;
    }
    if (!shared) {
        read_slot(&group->slots[index], ~address, found);
        return LOAD_RELAXED(group->keys[index]) == ~address;
    }
    bool is_shared = share_slot(group, index, found);
    if (is_shared && found->hidden != ~address) {
        block_leave(found);
    }
    return is_shared && found->hidden == ~address;
}

bool blocks_change_fence(const Block *seen, Fence fence) {
    int index;
    Group *group = group_of(seen->hidden, &index);
    Fence expected = seen->fence;
    return group != NULL && LOAD_RELAXED(group->slots[index].size) == seen->size &&
           __atomic_compare_exchange(&group->slots[index].fence, &expected, &fence, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE);
}

void blocks_each(BlockVisitor *visit, void *context) {
    for (size_t bucket = 0; bucket < (size_t)1 << bucket_bits; bucket++) {
        for (const Group *group = LOAD_ACQUIRE(buckets[bucket]); group != NULL; group = group->next) {
            for (int i = 0; i < GROUP_SLOTS; i++) {
                Block block;
                if (LOAD_RELAXED(group->keys[i]) > CLAIMED && share_slot(group, i, &block)) {
                    visit(&block, context);
                    block_leave(&block);
                }
            }
        }
    }
    mappings_each(visit, context);
}
