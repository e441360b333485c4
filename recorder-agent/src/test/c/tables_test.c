// Seeded property tests of the tables and guards. They run under AddressSanitizer and UBSan.
#include "check.h"
#include "guard.h"
#include "threads.h"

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

// A made-up library is loaded again and again. Its first copy is the JDK's.
enum { COPIES = 20, PLACES = 1000 };
static char copies[COPIES][4096];

void os_visit_library(const void *address, LibraryVisitor *visit, void *context) {
    size_t copy = ((uintptr_t)address - (uintptr_t)copies) / sizeof *copies;
    if (copy < COPIES) {
        visit(copy == 0 ? "/jdk/libzip.so" : "/app/libapp.so", copies[copy], false, context);
    }
}

bool os_symbol(const void *address, bool as_exported UNUSED, Symbol *symbol) {
    *symbol = (Symbol){"libapp.so", "function", (uintptr_t)address};
    return true;
}

static void a_library_that_is_loaded_again_has_the_same_callers(void) {
    callers_set_jdk("/jdk");
    for (size_t i = PLACES; i < COPIES * PLACES; i++) {
        CHECK(caller_of(&copies[i / PLACES][i % PLACES]) == &callers[SHARED_CALLERS + i % PLACES]);
    }
    char text[100];
    caller_describe(caller_of(copies[1]), false, text, sizeof text);
    CHECK(strcmp(text, "libapp.so\nfunction") == 0);
    caller_describe(caller_of(copies[0]), false, text, sizeof text);
    CHECK(strcmp(text, "unknown library\nunknown function") == 0);
}

static void *count_sections(void *number) {
    unsigned seed = (unsigned)(uintptr_t)number;
    for (int step = 0; step < 10000; step++) {
        int copy = rand_r(&seed) % 3;
        CallerStats *stats = thread_find_stats(thread_self(), &copies[copy][(size_t)rand_r(&seed) % sizeof *copies]);
        CHECK(stats->caller->in_jdk == (copy == 0));
        stats->sections++;
    }
    return (void *)10000;
}

static void sections_survive_eviction_full_tables_and_dead_threads(void) {
    int64_t expected = in_parallel(count_sections) + in_parallel(count_sections);
    static int64_t totals[2 * MAX_CALLERS];
    threads_sum_sections(totals, MAX_CALLERS);
    for (size_t slot = 0; slot < MAX_CALLERS; slot++) {
        expected -= totals[2 * slot];
    }
    CHECK(expected == 0 && totals[2 * UNKNOWN_CALLER] > 0 && totals[2 * UNKNOWN_JDK_CALLER] > 0);

    int records = 0;
    for (const Thread *thread = threads_first(); thread != NULL; thread = thread->next) {
        records++;
    }
    CHECK(records <= WORKERS);
}

int main(void) {
    holds_agree_with_plain_counts();
    guards_measure_damage_and_keep_others_writes();
    a_library_that_is_loaded_again_has_the_same_callers();
    sections_survive_eviction_full_tables_and_dead_threads();
    puts("the tables are sound");
    return 0;
}
