// Seeded property tests of the tables of blocks and mappings. They run under AddressSanitizer and UBSan.
#include "check.h"
#include "memory/blocks.h"
#include "memory/pool.h"

enum { ADDRESSES = 30000, PAGES = 300 };

// Each block has a share of this call, so its count of users shows whether a share was lost or dropped twice.
static Call call;
static NativeStack native_stack;
NativeStack jvm_native_stack;

bool call_share(Call *shared) {
    return __atomic_add_fetch(&shared->users, 1, __ATOMIC_RELAXED) > 0;
}

bool native_stack_share(NativeStack *shared) {
    return __atomic_add_fetch(&shared->users, 1, __ATOMIC_RELAXED) > 0;
}

void native_stack_leave(NativeStack *left) {
    CHECK(__atomic_sub_fetch(&left->users, 1, __ATOMIC_RELAXED) >= 0);
}

void call_leave(Call *left) {
    CHECK(__atomic_sub_fetch(&left->users, 1, __ATOMIC_RELAXED) >= 0);
}

JavaStack *call_stack(const Call *any) {
    return any->stack;
}

static void add(uintptr_t address, size_t size, bool mapped, uint32_t born) {
    Block block = block_new(address, size, UNIT_WEIGHT, mapped ? SORT_MAPPING : SORT_MALLOC);
    block.native_stack = &native_stack;
    block.call = &call;
    block.born = born;
    block_share(&block);
    blocks_add(&block);
}

static void add_size(const Block *block, void *bytes) {
    CHECK(block->native_stack == &native_stack && block->size > 0);
    *(int64_t *)bytes += (int64_t)block->size;
}

// Each worker has addresses of its own, which share buckets with the others'. Now and then it takes a census.
static void *add_and_remove(void *number) {
    unsigned seed = (unsigned)(uintptr_t)number;
    size_t *sizes = calloc(ADDRESSES, sizeof *sizes);
    CHECK(sizes != NULL);
    intptr_t bytes = 0;
    for (int step = 0; step < 200000; step++) {
        int index = rand_r(&seed) % ADDRESSES;
        uintptr_t address = 16 * ((uintptr_t)index * WORKERS + (uintptr_t)number + 1);
        Block removed;
        if (step % 50000 == 0) {
            blocks_each(add_size, &(int64_t){0});
        }
        if (sizes[index] == 0 && rand_r(&seed) % 2 == 0) {
            sizes[index] = 1 + (size_t)rand_r(&seed) % 1000;
            add(address, sizes[index], false, 0);
            bytes += (intptr_t)sizes[index];
        } else if (blocks_may_hold((void *)address) && blocks_remove((void *)address, &removed)) {
            CHECK(removed.size == sizes[index]);
            block_leave(&removed);
            bytes -= (intptr_t)sizes[index];
            sizes[index] = 0;
        } else {
            CHECK(sizes[index] == 0);
        }
    }
    free(sizes);
    return (void *)bytes;
}

static void blocks_agree_with_plain_sums(void) {
    int64_t added = in_parallel(add_and_remove), visited = 0;
    blocks_each(add_size, &visited);
    CHECK(added > 0 && visited == added && call.users == blocks_count() && !native_stack.frees_unseen &&
          !watch.overflowed);

    add(8, 1, false, 0);
    add(8, 1, false, 0);
    CHECK(native_stack.frees_unseen && call.users == blocks_count());
}

// Mappings that the kernel does not know are dropped, so the table's lie in real pages.
static uintptr_t pages;

static void mark_pages(const Block *block, void *owners) {
    for (size_t page = (~block->hidden - pages) / PAGE; page < (~block->hidden - pages + block->size) / PAGE; page++) {
        CHECK(((int *)owners)[page] == 0);
        ((int *)owners)[page] = (int)block->born;
    }
    call.users--;
}

static int expected[WORKERS * PAGES];

// Maps or unmaps some of a worker's pages. Returns false if an unmapping was wrong about whether it found any.
static bool change_pages(unsigned *seed, size_t worker, int step) {
    size_t first = worker * PAGES + (size_t)rand_r(seed) % (PAGES - 20), end = first + 1 + (size_t)rand_r(seed) % 20;
    bool maps = rand_r(seed) % 2 == 0, overlaps = false;
    for (size_t page = first; page < end; page++) {
        overlaps |= expected[page] != 0;
        expected[page] = maps ? step : 0;
    }
    if (maps) {
        add(pages + first * PAGE, (end - first) * PAGE, true, (uint32_t)step);
    }
    return maps || is_mapping(mappings_remove((Range){pages + first * PAGE, pages + end * PAGE})) == overlaps;
}

static void check_pages(void) {
    int owners[WORKERS * PAGES] = {0};
    mappings_each(add_size, &(int64_t){0}); // makes the changes that are waiting
    int32_t users = call.users;
    mappings_each(mark_pages, owners);
    CHECK(memcmp(owners, expected, sizeof owners) == 0 && call.users == 0);
    call.users = users;
}

static void *change_pages_beside_others(void *number) {
    unsigned seed = (unsigned)(uintptr_t)number;
    for (int step = 1; step < 30000; step++) {
        change_pages(&seed, (uintptr_t)number, step);
    }
    return NULL;
}

// As a signal handler does, that has interrupted the table's holder.
static void change_pages_once(const Block *block, void *seed) {
    (void)block;
    change_pages(seed, 1, 7);
}

static void mappings_agree_with_a_table_of_pages(void) {
    unsigned seed = 9;
    pages = (uintptr_t)pages_take(WORKERS * PAGES * PAGE);
    call.users = 0;
    for (int step = 1; step < 3000; step++) {
        CHECK(change_pages(&seed, 0, step));
        check_pages();
    }
    mappings_each(change_pages_once, &seed);
    check_pages();
    in_parallel(change_pages_beside_others);
    check_pages();
    CHECK(!watch.overflowed);
}

static void expect_no_fence(const Block *block, void *late) {
    CHECK(block->fate != FREED_LATE || block->fence.marks == 0);
    *(int *)late += block->fate == FREED_LATE;
}

// It has a made-up address, at which nothing may be inspected.
static void a_block_that_was_freed_late_has_no_fence(void) {
    Block block = block_new(1 << 20, 100, UNIT_WEIGHT, SORT_MALLOC);
    block.native_stack = &native_stack;
    block.call = &call;
    block.fence = (Fence){.bits = 7, .marks = INSPECTED};
    block_share(&block);
    blocks_add_late(&block);
    int late = 0;
    blocks_each(expect_no_fence, &late);
    CHECK(late == 1);
}

int main(void) {
    watch.on = true;
    CHECK(pool_start(&block_pool, 64 << 20) && blocks_start());
    blocks_agree_with_plain_sums();
    mappings_agree_with_a_table_of_pages();
    a_block_that_was_freed_late_has_no_fence();
    puts("the tables are sound");
    return 0;
}
