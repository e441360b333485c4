#include "holds.h"

#include "os/os.h"

#include <errno.h>
#include <stdlib.h>

enum { LOCKS = 64, SPINS = 100, MALLOC_OVERHEAD = 16 };

Hold *hold_buckets[1 << HOLD_BUCKET_BITS];

static struct {
    _Alignas(64) bool locked;
    int64_t live[HOLD_KINDS];
} stripes[LOCKS];

static int64_t room;
static bool overflowed;

void holds_set_limit(int64_t bytes) {
    room = bytes / (int64_t)(sizeof(Hold) + MALLOC_OVERHEAD);
}

Hold *hold_new(void) {
    Hold *hold = __atomic_sub_fetch(&room, 1, __ATOMIC_RELAXED) >= 0 ? malloc(sizeof(Hold)) : NULL;
    if (hold == NULL) {
        __atomic_add_fetch(&room, 1, __ATOMIC_RELAXED);
        __atomic_store_n(&overflowed, true, __ATOMIC_RELAXED);
    }
    return hold;
}

void hold_free(Hold *hold) {
    free(hold);
    __atomic_add_fetch(&room, 1, __ATOMIC_RELAXED);
}

bool holds_overflowed(void) {
    return __atomic_load_n(&overflowed, __ATOMIC_RELAXED);
}

// A lock is held for a few loads and stores, and a mutex would take twice the atomic instructions.
static size_t lock(size_t bucket) {
    for (int tries = 0; __atomic_test_and_set(&stripes[bucket % LOCKS].locked, __ATOMIC_ACQUIRE); tries++) {
        if (tries > SPINS) {
            // Its holder has lost its core, and may have a lower priority, which a mere yield would not help.
            int error = errno;
            os_sleep_micros(50);
            errno = error;
        }
    }
    return bucket;
}

static void unlock(size_t bucket) {
    __atomic_clear(&stripes[bucket % LOCKS].locked, __ATOMIC_RELEASE);
}

static void relink(size_t bucket, Hold **link, Hold *target, const Hold *counted, int change) {
    __atomic_store_n(link, target, __ATOMIC_RELAXED);
    int64_t *live = &stripes[bucket % LOCKS].live[kind_of(counted->hold_type)];
    __atomic_store_n(live, *live + change, __ATOMIC_RELAXED);
}

void holds_add(Hold *hold) {
    size_t bucket = lock(hold_bucket(hold->pointer));
    hold->next = hold_buckets[bucket];
    relink(bucket, &hold_buckets[bucket], hold, hold, +1);
    unlock(bucket);
}

Hold *holds_take(const void *pointer, const struct Thread *owner, bool only_own) {
    size_t bucket = lock(hold_bucket(pointer));
    Hold **best = NULL;
    for (Hold **link = &hold_buckets[bucket]; *link != NULL; link = &(*link)->next) {
        bool anothers = (*link)->owner != NULL && (*link)->owner != owner;
        if ((*link)->pointer == pointer && !(only_own && anothers)) {
            best = link;
            if ((*link)->owner == owner) {
                break;
            }
        }
    }
    Hold *hold = best == NULL ? NULL : *best;
    if (hold != NULL) {
        relink(bucket, best, hold->next, hold, -1);
    }
    unlock(bucket);
    return hold;
}

bool holds_remove(Hold *hold) {
    size_t bucket = lock(hold_bucket(hold->pointer));
    Hold **link = &hold_buckets[bucket];
    while (*link != NULL && *link != hold) {
        link = &(*link)->next;
    }
    bool found = *link != NULL;
    if (found) {
        relink(bucket, link, hold->next, hold, -1);
    }
    unlock(bucket);
    return found;
}

int64_t holds_live(HoldKind kind) {
    int64_t live = 0;
    for (size_t i = 0; i < LOCKS; i++) {
        live += __atomic_load_n(&stripes[i].live[kind], __ATOMIC_RELAXED);
    }
    return live;
}

void holds_each(HoldKind kind, void (*visit)(const Hold *, void *), void *context) {
    for (size_t bucket = 0; bucket < 1 << HOLD_BUCKET_BITS; bucket++) {
        if (__atomic_load_n(&hold_buckets[bucket], __ATOMIC_RELAXED) != NULL) {
            lock(bucket);
            for (const Hold *hold = hold_buckets[bucket]; hold != NULL; hold = hold->next) {
                if (kind_of(hold->hold_type) == kind) {
                    visit(hold, context);
                }
            }
            unlock(bucket);
        }
    }
}
