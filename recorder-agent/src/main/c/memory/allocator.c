// The common path of each hook is a few instructions and a jump to the real function. The rest is out of line.
#define _GNU_SOURCE
#include "allocator.h"

#include "late.h"
#include "redirect.h"

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#define RARE __attribute__((noinline, cold)) static

RARE void *allocate_and_offer(size_t a, size_t b, size_t c, Allocate *allocate, size_t size, const void *caller) {
    // The countdown has wrapped round to a huge number, and must not stay there if `new` throws.
    allocating.countdown = watch.exact ? 0 : PAGE;
    return sampling_offer(allocate(a, b, c), size, 0, SORT_MALLOC, caller);
}

OWN_FRAME void allocator_forget(const void *address, const void *caller) {
    Block removed;
    bool found = blocks_remove(address, &removed);
    frees_check(address, found ? &removed : NULL, caller);
    if (found) {
        late_note_free(&removed, caller);
    }
}

RARE void forget_and_release(void *address, size_t b, size_t c, Release *release, const void *caller) {
    allocator_forget(address, caller);
    release(address, b, c);
}

RARE void *resize_and_offer(void *old, size_t size, size_t c, Resize *resize, bool due, const void *caller) {
    Block removed;
    bool was_sampled = blocks_may_hold(old) && blocks_remove(old, &removed);
    // A program may have used all the room that its block had, which can be more than it asked for.
    size_t filled = old == NULL ? 0 : was_sampled && watch.exact && watch.glibc ? malloc_usable_size(old) : size;
    void *address = resize(old, size, c);
    if (was_sampled && address == NULL && size > 0) {
        blocks_add(&removed);
    } else if (was_sampled) {
        block_leave(&removed);
    }
    return due ? sampling_offer(address, size, filled, SORT_MALLOC, caller) : address;
}

// clang-format off
#define ALLOCATORS(X) \
    X(calloc, a * b, NEEDED) X(memalign, b, NEEDED) X(aligned_alloc, b, NEEDED) X(valloc, a, NEEDED) \
    /* A preloaded allocator has its own operator new, in eight forms. The usual one calls malloc. */ \
    X(_Znwm, a, IF_ALLOCATORS) X(_ZnwmRKSt9nothrow_t, a, IF_ALLOCATORS) \
    X(_Znam, a, IF_ALLOCATORS) X(_ZnamRKSt9nothrow_t, a, IF_ALLOCATORS) \
    X(_ZnwmSt11align_val_t, a, IF_ALLOCATORS) X(_ZnwmSt11align_val_tRKSt9nothrow_t, a, IF_ALLOCATORS) \
    X(_ZnamSt11align_val_t, a, IF_ALLOCATORS) X(_ZnamSt11align_val_tRKSt9nothrow_t, a, IF_ALLOCATORS) \
    X(mallocx, a, IF_ALLOCATORS) X(pvalloc, a, IF_ALLOCATORS) \
    X(__libc_malloc, a, IF_ALLOCATORS) X(__libc_calloc, a * b, IF_ALLOCATORS) X(__libc_memalign, b, IF_ALLOCATORS)

// One way to free that is missing here would look like a leak.
#define RELEASERS(X) \
    X(cfree, IF_ALLOCATORS) X(__libc_free, IF_ALLOCATORS) X(free_sized, IF_ALLOCATORS) X(free_aligned_sized, IF_ALLOCATORS) \
    X(dallocx, IF_ALLOCATORS) X(sdallocx, IF_ALLOCATORS) X(tc_free, IF_ALLOCATORS) X(tc_free_sized, IF_ALLOCATORS) X(mi_free, IF_ALLOCATORS) \
    X(_ZdlPv, IF_ALLOCATORS) X(_ZdlPvm, IF_ALLOCATORS) X(_ZdlPvRKSt9nothrow_t, IF_ALLOCATORS) \
    X(_ZdaPv, IF_ALLOCATORS) X(_ZdaPvm, IF_ALLOCATORS) X(_ZdaPvRKSt9nothrow_t, IF_ALLOCATORS) \
    X(_ZdlPvSt11align_val_t, IF_ALLOCATORS) X(_ZdlPvmSt11align_val_t, IF_ALLOCATORS) X(_ZdlPvSt11align_val_tRKSt9nothrow_t, IF_ALLOCATORS) \
    X(_ZdaPvSt11align_val_t, IF_ALLOCATORS) X(_ZdaPvmSt11align_val_t, IF_ALLOCATORS) X(_ZdaPvSt11align_val_tRKSt9nothrow_t, IF_ALLOCATORS)

#define RESIZERS(X) X(realloc, NEEDED) X(rallocx, IF_ALLOCATORS) X(__libc_realloc, IF_ALLOCATORS)
// clang-format on

#define ALLOCATOR(name, size, reach)                                                                                  \
    static Allocate *real_##name;                                                                                     \
    static void *hook_##name(size_t a, size_t b, size_t c) {                                                          \
        return sampling_is_due(size) ? allocate_and_offer(a, b, c, real_##name, size, CALLER) : real_##name(a, b, c); \
    }

#define RELEASER(name, reach)                                                                       \
    static Release *real_##name;                                                                    \
    static void hook_##name(void *address, size_t b, size_t c) {                                    \
        LIKELY(!blocks_may_hold(address)) ? real_##name(address, b, c)                              \
                                          : forget_and_release(address, b, c, real_##name, CALLER); \
    }

#define RESIZER(name, reach)                                                                          \
    static Resize *real_##name;                                                                       \
    static void *hook_##name(void *old, size_t size, size_t c) {                                      \
        bool due = sampling_is_due(size);                                                             \
        return due || blocks_may_hold(old) ? resize_and_offer(old, size, c, real_##name, due, CALLER) \
                                           : real_##name(old, size, c);                               \
    }

ALLOCATOR(malloc, a, NEEDED)
RELEASER(free, NEEDED)
ALLOCATORS(ALLOCATOR)
RELEASERS(RELEASER)
RESIZERS(RESIZER)

static int (*real_posix_memalign)(void **, size_t, size_t);

static int hook_posix_memalign(void **result, size_t alignment, size_t size) {
    int error = real_posix_memalign(result, alignment, size);
    if (sampling_is_due(size)) {
        sampling_offer(error == 0 ? *result : NULL, size, 0, SORT_MALLOC, CALLER);
    }
    return error;
}

void allocator_swap(Allocator *other) {
    Allocator old = {real_malloc, real_calloc, real_realloc, real_free};
    Allocator new = *other;
    *other = old;
    cpu_publish_to_all_threads();
    STORE_RELEASE(real_free, new.release);
    STORE_RELEASE(real_realloc, new.resize);
    STORE_RELEASE(real_calloc, new.allocate_zeroed);
    STORE_RELEASE(real_malloc, new.allocate);
}

static void describe_sampling_is_due(Entrance *entrance) {
    entrance->countdown = &allocating.countdown;
}

static void describe_blocks_may_hold(Entrance *entrance) {
    entrance->filter = address_filter;
    entrance->filter_factor = scatter(1);
    entrance->filter_shift = 64 - FILTER_BITS;
}

#define REDIRECT(name, reach, frees) {#name, hook_##name, &real_##name, reach, frees, NULL},
#define ALLOCATES(name, size, reach) REDIRECT(name, reach, false)
#define FREES(name, reach) REDIRECT(name, reach, true)

// clang-format off
static const Redirect redirects[] = {
    {"malloc", hook_malloc, &real_malloc, NEEDED, false, describe_sampling_is_due},
    {"free", hook_free, &real_free, NEEDED, true, describe_blocks_may_hold},
    ALLOCATORS(ALLOCATES)
    RELEASERS(FREES)
    RESIZERS(FREES)
    REDIRECT(posix_memalign, NEEDED, false)
};
// clang-format on

bool allocator_prepare(void) {
    Loaded allocator;
    if (!loaded_at((uintptr_t)dlsym(RTLD_DEFAULT, "malloc"), &allocator)) {
        return false;
    }
    bool is_libcs = loaded_holder(&allocator, (uintptr_t)getpid) != NULL;
    watch.glibc = is_libcs && dlsym(RTLD_DEFAULT, "gnu_get_libc_version") != NULL;
    watch.allocator = is_libcs ? (Range){0, 0} : loaded_range(&allocator);
    return redirect_add(redirects, sizeof redirects / sizeof *redirects);
}
