// Seeded property tests of the tables of blocks and mappings. They run under AddressSanitizer and UBSan.
#include "check.h"
#include "memory/blocks.h"
#include "memory/pool.h"

enum { ADDRESSES = 30000, PAGES = 300 };

// Each block has a share of this call, so its count of users shows whether a share was lost or dropped twice.
static Call call;
static Trace trace;
Trace jvm_trace;

Call *call_share(Call *shared) {
    __atomic_add_fetch(&shared->users, 1, __ATOMIC_RELAXED);
    return shared;
}

void call_leave(Call *left) {
    CHECK(__atomic_sub_fetch(&left->users, 1, __ATOMIC_RELAXED) >= 0);
}

Stack *call_stack(const Call *any) {
    return any->stack;
}

static Block block_at(uintptr_t address, size_t size) {
    return (Block){.hidden = ~address, .size = size, .trace = &trace, .call = call_share(&call), .weight = 1};
}

// Each worker has addresses of its own, which share buckets and locks with the others'.
static void *add_and_remove(void *number) {
    unsigned seed = (unsigned)(uintptr_t)number;
    size_t *sizes = calloc(ADDRESSES, sizeof *sizes);
    CHECK(sizes != NULL);
    intptr_t bytes = 0;
    for (int step = 0; step < 200000; step++) {
        int index = rand_r(&seed) % ADDRESSES;
        uintptr_t address = 16 * ((uintptr_t)index * WORKERS + (uintptr_t)number + 1);
        Block removed;
        if (sizes[index] == 0 && rand_r(&seed) % 2 == 0) {
            sizes[index] = 1 + (size_t)rand_r(&seed) % 1000;
            blocks_add(block_at(address, sizes[index]));
            bytes += (intptr_t)sizes[index];
        } else if (blocks_may_hold((void *)address) && blocks_remove((void *)address, &removed)) {
            CHECK(removed.size == sizes[index]);
            call_leave(removed.call);
            bytes -= (intptr_t)sizes[index];
            sizes[index] = 0;
        } else {
            CHECK(sizes[index] == 0);
        }
    }
    free(sizes);
    return (void *)bytes;
}

static void add_size(Block *block, void *bytes) {
    *(int64_t *)bytes += (int64_t)block->size;
}

static void blocks_agree_with_plain_sums(void) {
    int64_t expected = in_parallel(add_and_remove), visited = 0;
    blocks_each(add_size, &visited);
    CHECK(expected > 0 && visited == expected && call.users == blocks_count() && !trace.frees_unseen &&
          !watch.overflowed);

    blocks_add(block_at(8, 1));
    blocks_add(block_at(8, 1));
    CHECK(trace.frees_unseen && call.users == blocks_count());
}

static void mark_pages(Block *block, void *owners) {
    for (size_t page = ~block->hidden / PAGE; page < (~block->hidden + block->size) / PAGE; page++) {
        CHECK(((int *)owners)[page] == 0);
        ((int *)owners)[page] = block->born;
    }
    call.users--;
}

static void mappings_agree_with_a_table_of_pages(void) {
    unsigned seed = 9;
    int expected[PAGES] = {0};
    call.users = 0;
    for (int step = 1; step < 20000; step++) {
        size_t first = (size_t)rand_r(&seed) % (PAGES - 20), end = first + 1 + (size_t)rand_r(&seed) % 20;
        bool maps = rand_r(&seed) % 2 == 0, overlaps = false;
        for (size_t page = first; page < end; page++) {
            overlaps |= expected[page] != 0;
            expected[page] = maps ? step : 0;
        }
        if (maps) {
            Block block = block_at(first * PAGE, (end - first) * PAGE);
            block.born = step;
            mappings_add(block);
        } else {
            CHECK(mappings_remove((Range){first * PAGE, end * PAGE}) == overlaps);
        }

        int owners[PAGES] = {0};
        int64_t users = call.users;
        mappings_each(mark_pages, owners);
        CHECK(memcmp(owners, expected, sizeof owners) == 0 && call.users == 0);
        call.users = users;
    }
}

int main(void) {
    block_pool.limit = 64 << 20;
    watch.on = true;
    CHECK(blocks_start());
    blocks_agree_with_plain_sums();
    mappings_agree_with_a_table_of_pages();
    puts("the tables are sound");
    return 0;
}
