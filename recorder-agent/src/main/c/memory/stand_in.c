// An allocator for a thread that has aborted, and may hold the real one's lock for good.
// Each block follows its size, and none is used again.

#include "allocator.h"
#include "pool.h"

#include <malloc.h>
#include <string.h>

static Pool stand_ins;
static Allocator usual;

static bool is_stand_in(const void *address) {
    return (uintptr_t)address - stand_ins.start < (uintptr_t)stand_ins.limit;
}

static void *take_stand_in(size_t size) {
    enum { LINE = 64 };
    char *line = size < (size_t)stand_ins.limit ? pool_take(&stand_ins, (size / LINE + 2) * LINE) : NULL;
    return line == NULL ? NULL : (char *)memcpy(line + LINE - sizeof size, &size, sizeof size) + sizeof size;
}

static void *stand_in_malloc(size_t size, size_t b, size_t c) {
    return allocating.aborting ? take_stand_in(size) : usual.allocate(size, b, c);
}

static void *stand_in_calloc(size_t count, size_t size, size_t c) {
    return allocating.aborting ? take_stand_in(count * size) : usual.allocate_zeroed(count, size, c);
}

static void stand_in_free(void *address, size_t b, size_t c) {
    if (!allocating.aborting && !is_stand_in(address)) {
        usual.release(address, b, c);
    }
}

static void *stand_in_realloc(void *old, size_t size, size_t c) {
    if (!allocating.aborting && !is_stand_in(old)) {
        return usual.resize(old, size, c);
    }
    size_t old_size = is_stand_in(old) ? ((const size_t *)old)[-1] : malloc_usable_size(old);
    void *address = stand_in_malloc(size, 0, 0);
    return address == NULL || old == NULL ? address : memcpy(address, old, old_size < size ? old_size : size);
}

void stand_in_for_allocator(void) {
    if (LOAD_ACQUIRE(watch.on) && stand_ins.start == 0 && pool_start(&stand_ins, 16 << 20)) {
        usual = (Allocator){stand_in_malloc, stand_in_calloc, stand_in_realloc, stand_in_free};
        allocator_swap(&usual);
        // These two keep its calls from going round the hooks.
        allocating.countdown = 0;
        blocks_notice_every_free();
    }
}
