// Compares the walk of native stacks with GCC's unwinder, and gives the reader of unwind tables seeded damage. It runs
// under AddressSanitizer and UBSan.
#define _GNU_SOURCE
#include "check.h"
#include "memory/pool.h"
#include "memory/unwind.h"

#include <ftw.h>
#include <unwind.h>

enum { MOST_FRAMES = 512 };

typedef struct {
    int count;
    uintptr_t addresses[MOST_FRAMES];
} Frames;

// The files under test name these two, and need nothing of them.
bool is_jdks(const char *path) {
    return path == NULL;
}

uintptr_t thunk_entered(uint32_t index UNUSED, const uintptr_t *registers UNUSED, uintptr_t *return_slot UNUSED,
                        uintptr_t stack_pointer) {
    return stack_pointer;
}

uintptr_t call_returned(uintptr_t stack_pointer) {
    return stack_pointer;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *context) {
    Frames *frames = context;
    frames->addresses[frames->count] = _Unwind_GetIP(frame);
    frames->count += frames->addresses[frames->count] != 0;
    return _URC_NO_REASON;
}

static int walks;

// The two begin at different calls of this function, and must agree from its caller on.
__attribute__((noinline)) static void compare_walks(void) {
    static Frames truth;
    truth.count = 0;
    _Unwind_Backtrace(add_frame, &truth);
    Walk walk;
    cpu_registers(&walk.registers);
    unwind_begin(&walk, (Range){0, 0});
    int depth = 1;
    for (; unwind_step(&walk); depth++) {
        CHECK(depth < truth.count && walk.registers.pc == truth.addresses[depth] &&
              *walk.return_slot == walk.registers.pc);
    }
    CHECK(depth == truth.count);
    walks++;
}

static unsigned seed = 25;
static int calls_left;

static void descend(void);

static int compare_and_descend(const void *left, const void *right) {
    descend();
    return *(const char *)left - *(const char *)right;
}

static int visit_and_descend(const char *path, const struct stat *status, int type) {
    (void)path, (void)status, (void)type;
    descend();
    return 1;
}

// Frames that count from the frame pointer, large ones, and the C library's own.
__attribute__((noinline)) static void descend(void) {
    int way = calls_left-- > 0 ? rand_r(&seed) % 4 : -1;
    if (way == 0) {
        volatile char room[1 + rand_r(&seed) % 20000];
        room[0] = 0;
        descend();
        CHECK(room[0] == 0);
    } else if (way == 1) {
        char letters[] = "unwind";
        qsort(letters, 2 + (size_t)rand_r(&seed) % 4, 1, compare_and_descend);
    } else if (way == 2) {
        ftw(".", visit_and_descend, 1);
    } else if (way == 3) {
        descend();
    }
    compare_walks();
}

// The copy has exactly the tables' size, so the sanitizer sees any read beyond them.
static void damaged_tables_are_read_only_within_their_bounds(void) {
    const Library *real_library = library_at((uintptr_t)ftw);
    CHECK(real_library != NULL);
    Library library = *real_library;
    size_t size = library.unwind_tables.end - library.unwind_index, code_size = library.code.end - library.code.start;
    uint8_t *copy = malloc(size);
    CHECK(copy != NULL);
    uintptr_t shift = (uintptr_t)copy - library.unwind_index;
    library.unwind_index = (uintptr_t)copy;
    library.unwind_tables = (Range){(uintptr_t)copy, (uintptr_t)copy + size};
    for (int round = 0; round < 200; round++) {
        memcpy(copy, (const void *)real_library->unwind_index, size);
        for (int i = 0; i < 20 * round; i++) {
            copy[(size_t)rand_r(&seed) % size] = (uint8_t)rand_r(&seed);
        }
        int found = 0;
        for (int i = 0; i < 2000; i++) {
            FrameRule rule;
            cfi_find_rule(&library, library.code.start + shift + (size_t)rand_r(&seed) % code_size, &rule);
            found += rule.base != FROM_NOWHERE;
        }
        CHECK(round > 0 || found > 1800);
    }
    free(copy);
}

int main(void) {
    CHECK(libraries_start(0, 1 << 20));
    for (int round = 0; round < 300; round++) {
        calls_left = round % 30;
        descend();
    }
    CHECK(walks > 3000);
    damaged_tables_are_read_only_within_their_bounds();
    puts("the tables are sound");
    return 0;
}
