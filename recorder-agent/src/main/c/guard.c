#include "guard.h"

#include "os/os.h"

#include <stdlib.h>
#include <string.h>

// The fence after is as long as the array, within these bounds, because a wrong length errs in proportion.
enum { FENCE_BEFORE = 128, MIN_FENCE_AFTER = 512, MAX_FENCE_AFTER = 1 << 20, BLOCK = 64 };

// Setting a bit that is set changes nothing, so guards take turns with a pattern and its complement.
static THREAD_LOCAL uint8_t last_pattern = 0xA5;

static GuardEnd *end_guard;

static uint8_t *fence_after(Guard *guard) {
    return guard->memory + FENCE_BEFORE + guard->bytes;
}

// A zero follows the fence, to stop code that reads the array as a C string.
static uint8_t *original(Guard *guard) {
    return fence_after(guard) + guard->fence_after + 1;
}

static void build_fences(Guard *guard) {
    memset(guard->memory, guard->pattern, FENCE_BEFORE);
    memset(fence_after(guard), guard->pattern, guard->fence_after);
    fence_after(guard)[guard->fence_after] = 0;
}

static size_t size_of(size_t bytes, size_t after, bool has_original) {
    return sizeof(Guard) + FENCE_BEFORE + bytes + after + 1 + (has_original ? bytes : 0);
}

Guard *guard_new(const void *real, size_t bytes, bool shared) {
    size_t after = bytes < MIN_FENCE_AFTER ? MIN_FENCE_AFTER : bytes > MAX_FENCE_AFTER ? MAX_FENCE_AFTER : bytes;
    Guard *guard = malloc(size_of(bytes, after, shared));
    if (guard == NULL) {
        return NULL;
    }
    last_pattern = ~last_pattern;
    *guard = (Guard){.bytes = bytes, .fence_after = after, .users = 1, .pattern = last_pattern, .has_original = shared};
    build_fences(guard);
    if (bytes > 0) {
        memcpy(guard_elements(guard), real, bytes);
        memcpy(original(guard), guard_elements(guard), shared ? bytes : 0);
    }
    return guard;
}

void *guard_elements(Guard *guard) {
    return guard->memory + FENCE_BEFORE;
}

Damage guard_inspect(Guard *guard) {
    Damage damage = {0, 0};
    if (!is_all(guard->memory, FENCE_BEFORE, guard->pattern)) {
        for (damage.before = FENCE_BEFORE; guard->memory[FENCE_BEFORE - damage.before] == guard->pattern;) {
            damage.before--;
        }
    }
    if (!is_all(fence_after(guard), guard->fence_after, guard->pattern)) {
        for (damage.after = guard->fence_after; fence_after(guard)[damage.after - 1] == guard->pattern;) {
            damage.after--;
        }
    }
    if (damage.before > 0 || damage.after > 0) {
        build_fences(guard);
    }
    return damage;
}

void guard_write_back(Guard *guard, void *real) {
    const uint8_t *now = guard_elements(guard);
    if (!guard->has_original) {
        if (guard->bytes > 0) {
            memcpy(real, now, guard->bytes);
        }
        return;
    }
    uint8_t *before = original(guard);
    for (size_t block = 0; block < guard->bytes; block += BLOCK) {
        size_t length = guard->bytes - block < BLOCK ? guard->bytes - block : BLOCK;
        if (memcmp(now + block, before + block, length) != 0) {
            for (size_t i = block; i < block + length; i++) {
                if (now[i] != before[i]) {
                    ((uint8_t *)real)[i] = before[i] = now[i];
                }
            }
        }
    }
}

void guards_end_with(GuardEnd *end) {
    STORE_RELEASE(end_guard, end);
}

void guard_release(Guard *guard) {
    GuardEnd *end = LOAD_ACQUIRE(end_guard);
    if (--guard->users == 0 &&
        (end == NULL || !end(guard, size_of(guard->bytes, guard->fence_after, guard->has_original)))) {
        free(guard);
    }
}
