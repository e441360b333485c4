// Seeded property tests of the tables and guards. They run under AddressSanitizer and UBSan.
#include "check.h"
#include "guard.h"
#include "threads.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POINTERS = 50000 };

static void count_one(const Hold *hold, void *count) {
    CHECK(hold->hold_type == HOLD_INT);
    ++*(int64_t *)count;
}

// Each worker has pointers of its own, which share buckets and locks with the others'.
static void *hold_and_release(void *number) {
    unsigned seed = (unsigned)(uintptr_t)number;
    int *expected = calloc(POINTERS, sizeof(int));
    CHECK(expected != NULL);
    intptr_t live = 0;
    for (int step = 0; step < 300000; step++) {
        int index = rand_r(&seed) % POINTERS;
        const void *pointer = (const void *)(16 * ((uintptr_t)index * WORKERS + (uintptr_t)number + 1));
        if (rand_r(&seed) % 2 == 0) {
            Hold *hold = hold_new();
            CHECK(hold != NULL);
            *hold = (Hold){.pointer = pointer, .hold_type = HOLD_INT};
            holds_add(hold);
            expected[index]++;
            live++;
        } else {
            CHECK(expected[index] == 0 || holds_may_have(pointer));
            Hold *hold = holds_take(pointer, NULL, false);
            CHECK((hold != NULL) == (expected[index] > 0));
            if (hold != NULL) {
                CHECK(hold->pointer == pointer && !holds_remove(hold));
                hold_free(hold);
                expected[index]--;
                live--;
            }
        }
    }
    free(expected);
    return (void *)live;
}

static void holds_agree_with_plain_counts(void) {
    holds_set_limit(64 << 20);
    int64_t live = in_parallel(hold_and_release);
    int64_t visited = 0;
    holds_each(KIND_ELEMENTS, count_one, &visited);
    CHECK(live > 0 && visited == live && holds_live(KIND_ELEMENTS) == live && holds_live(KIND_CHARS) == 0);

    CHECK(!holds_overflowed());
    holds_set_limit(0);
    CHECK(hold_new() == NULL && holds_overflowed());
}

static void guards_measure_damage_and_keep_others_writes(void) {
    unsigned seed = 5;
    for (int round = 0; round < 5000; round++) {
        size_t bytes = (size_t)(rand_r(&seed) % 700);
        uint8_t *array = calloc(bytes + 1, 1), *expected = calloc(bytes + 1, 1);
        CHECK(array != NULL && expected != NULL);
        Guard *guard = guard_new(array, bytes, true);
        uint8_t *copy = guard_elements(guard);
        for (size_t i = 0; i < bytes; i++) {
            int writer = rand_r(&seed) % 3;
            if (writer < 2) {
                (writer == 0 ? copy : array)[i] = expected[i] = (uint8_t)rand_r(&seed);
            }
        }
        size_t before = (size_t)(rand_r(&seed) % 3 * 64), after = (size_t)(rand_r(&seed) % 513);
        memset(copy - before, 0, before);
        memset(copy + bytes, 0xFF, after);

        Damage damage = guard_inspect(guard);
        CHECK(damage.before == before && damage.after == after);
        damage = guard_inspect(guard);
        CHECK(damage.before == 0 && damage.after == 0);
        guard_write_back(guard, array);
        CHECK(memcmp(array, expected, bytes + 1) == 0);
        guard_release(guard);
        free(array);
        free(expected);
    }
}

static void *count_sections(void *number) {
    unsigned seed = (unsigned)(uintptr_t)number;
    for (int step = 0; step < 40000; step++) {
        const void *address = (const void *)(uintptr_t)(1 + rand_r(&seed) % (2 * MAX_CALLERS));
        CallerStats *stats = thread_find_stats(thread_self(), address);
        CHECK(stats->caller->address == address || stats->caller == &callers[CALLER_SLOTS]);
        stats->sections++;
    }
    return (void *)40000;
}

static void sections_survive_eviction_full_tables_and_dead_threads(void) {
    callers_set_jdk("/nowhere");
    int64_t expected = in_parallel(count_sections) + in_parallel(count_sections);
    static int64_t totals[2 * (CALLER_SLOTS + 1)];
    threads_sum_sections(totals);
    for (size_t slot = 0; slot <= CALLER_SLOTS; slot++) {
        expected -= totals[2 * slot];
    }
    CHECK(expected == 0 && totals[2 * CALLER_SLOTS] > 0);

    int records = 0;
    for (const Thread *thread = threads_first(); thread != NULL; thread = thread->next) {
        records++;
    }
    CHECK(records <= WORKERS);
}

int main(void) {
    holds_agree_with_plain_counts();
    guards_measure_damage_and_keep_others_writes();
    sections_survive_eviction_full_tables_and_dead_threads();
    puts("the tables are sound");
    return 0;
}
