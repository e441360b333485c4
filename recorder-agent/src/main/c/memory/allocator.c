// The common path of each hook is a few instructions and a jump to the real function. The rest is out of line.
#define _GNU_SOURCE
#include "allocator.h"

#include "pool.h"
#include "redirect.h"

#include <malloc.h>
#include <sys/mman.h>

#define CALLER __builtin_return_address(0)
#define RARE __attribute__((noinline, cold)) static

// No function here takes more than three arguments, all of them in registers. So one signature can pass on those of
// any.
typedef void *Allocate(size_t, size_t, size_t);
typedef void Release(void *, size_t, size_t);
typedef void *Resize(void *, size_t, size_t);

RARE void *allocate_and_offer(size_t a, size_t b, size_t c, Allocate *allocate, size_t size, const void *caller) {
    // The countdown has wrapped round to a huge number, and must not stay there if `new` throws.
    allocating.countdown = watch.exact ? 0 : PAGE;
    return sampling_offer(allocate(a, b, c), size, 0, false, caller);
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
        blocks_add(removed);
    } else if (was_sampled) {
        call_leave(removed.call);
    }
    return due ? sampling_offer(address, size, filled, false, caller) : address;
}

// clang-format off
#define ALLOCATORS(X) \
    X(malloc, a, false) X(calloc, a * b, false) X(memalign, b, false) X(aligned_alloc, b, false) X(valloc, a, false) \
    /* A preloaded allocator has its own operator new, in eight forms. The usual one calls malloc. */ \
    X(_Znwm, a, true) X(_ZnwmRKSt9nothrow_t, a, true) \
    X(_Znam, a, true) X(_ZnamRKSt9nothrow_t, a, true) \
    X(_ZnwmSt11align_val_t, a, true) X(_ZnwmSt11align_val_tRKSt9nothrow_t, a, true) \
    X(_ZnamSt11align_val_t, a, true) X(_ZnamSt11align_val_tRKSt9nothrow_t, a, true) \
    X(mallocx, a, true) X(pvalloc, a, true) \
    X(__libc_malloc, a, true) X(__libc_calloc, a * b, true) X(__libc_memalign, b, true)

// One way to free that is missing here would look like a leak.
#define RELEASERS(X) \
    X(free, false) X(cfree, true) X(__libc_free, true) X(free_sized, true) X(free_aligned_sized, true) \
    X(dallocx, true) X(sdallocx, true) X(tc_free, true) X(tc_free_sized, true) X(mi_free, true) \
    X(_ZdlPv, true) X(_ZdlPvm, true) X(_ZdlPvRKSt9nothrow_t, true) \
    X(_ZdaPv, true) X(_ZdaPvm, true) X(_ZdaPvRKSt9nothrow_t, true) \
    X(_ZdlPvSt11align_val_t, true) X(_ZdlPvmSt11align_val_t, true) X(_ZdlPvSt11align_val_tRKSt9nothrow_t, true) \
    X(_ZdaPvSt11align_val_t, true) X(_ZdaPvmSt11align_val_t, true) X(_ZdaPvSt11align_val_tRKSt9nothrow_t, true)

#define RESIZERS(X) X(realloc, false) X(rallocx, true) X(__libc_realloc, true)
// clang-format on

#define ALLOCATOR(name, size, optional)                                                                               \
    static Allocate *real_##name;                                                                                     \
    static void *hook_##name(size_t a, size_t b, size_t c) {                                                          \
        return sampling_is_due(size) ? allocate_and_offer(a, b, c, real_##name, size, CALLER) : real_##name(a, b, c); \
    }

#define RELEASER(name, optional)                                                                    \
    static Release *real_##name;                                                                    \
    static void hook_##name(void *address, size_t b, size_t c) {                                    \
        LIKELY(!blocks_may_hold(address)) ? real_##name(address, b, c)                              \
                                          : forget_and_release(address, b, c, real_##name, CALLER); \
    }

#define RESIZER(name, optional)                                                                       \
    static Resize *real_##name;                                                                       \
    static void *hook_##name(void *old, size_t size, size_t c) {                                      \
        bool due = sampling_is_due(size);                                                             \
        return due || blocks_may_hold(old) ? resize_and_offer(old, size, c, real_##name, due, CALLER) \
                                           : real_##name(old, size, c);                               \
    }

ALLOCATORS(ALLOCATOR)
RELEASERS(RELEASER)
RESIZERS(RESIZER)

static int (*real_posix_memalign)(void **, size_t, size_t);
static void *(*real_mmap)(void *, size_t, int, int, int, off_t);
static int (*real_munmap)(void *, size_t);
static void *(*real_mremap)(void *, size_t, size_t, int, ...);

static int hook_posix_memalign(void **result, size_t alignment, size_t size) {
    int error = real_posix_memalign(result, alignment, size);
    if (sampling_is_due(size)) {
        sampling_offer(error == 0 ? *result : NULL, size, 0, false, CALLER);
    }
    return error;
}

static Range pages_at(const void *address, size_t size) {
    return (Range){(uintptr_t)address, (uintptr_t)address + (size + PAGE - 1) / PAGE * PAGE};
}

// The JVM's mappings are its heap and code, and those of an allocator are counted as its blocks.
static void offer_mapping(void *address, size_t size, const void *caller) {
    size_t length = pages_at(address, size).end - (uintptr_t)address;
    if (!range_holds(watch.jvm, (uintptr_t)caller) && sampling_is_due(length)) {
        sampling_offer(address, length, length, true, caller);
    }
}

static void *hook_mmap(void *wanted, size_t size, int protection, int flags, int file, off_t offset) {
    void *address = real_mmap(wanted, size, protection, flags, file, offset);
    if (address != MAP_FAILED && (flags & MAP_FIXED) != 0) {
        mappings_remove(pages_at(address, size));
    }
    // What cannot be written is only reserved.
    if (address != MAP_FAILED && (flags & MAP_ANONYMOUS) != 0 && (protection & PROT_WRITE) != 0) {
        offer_mapping(address, size, CALLER);
    }
    return address;
}

static int hook_munmap(void *address, size_t size) {
    mappings_remove(pages_at(address, size));
    return real_munmap(address, size);
}

// Only a mapping that was sampled is known to be anonymous.
static void *hook_mremap(void *old, size_t old_size, size_t size, int flags, void *wanted) {
    bool was_sampled = mappings_remove(pages_at(old, old_size));
    void *address = real_mremap(old, old_size, size, flags, wanted);
    if (was_sampled) {
        offer_mapping(address != MAP_FAILED ? address : old, address != MAP_FAILED ? size : old_size, CALLER);
    }
    return address;
}

static void *stand_in_malloc(size_t size, size_t b, size_t c) {
    (void)b, (void)c;
    return pages_take(size + 1);
}

static void stand_in_free(void *address, size_t b, size_t c) {
    (void)address, (void)b, (void)c;
}

void allocator_stand_in(void) {
    STORE_RELAXED(watch.on, false);
    STORE_RELAXED(real_free, stand_in_free);
    STORE_RELAXED(real_malloc, stand_in_malloc);
}

#define REDIRECT(name, frees, optional) {#name, hook_##name, &real_##name, frees, optional},
#define ALLOCATES(name, size, optional) REDIRECT(name, false, optional)
#define FREES(name, optional) REDIRECT(name, true, optional)

// clang-format off
static const Redirect redirects[] = {
    ALLOCATORS(ALLOCATES)
    RELEASERS(FREES)
    RESIZERS(FREES)
    REDIRECT(posix_memalign, false, false)
    REDIRECT(mmap, true, false)
    {"mmap64", hook_mmap, &real_mmap, true, false},
    REDIRECT(munmap, true, false)
    REDIRECT(mremap, true, false)
};
// clang-format on

const char *allocator_hook(void) {
    size_t count = sizeof redirects / sizeof *redirects;
    return !redirect_prepare(redirects, count) ? "the allocator is not in a shared library"
           : !redirect_apply(redirects, count) ? "the system does not let the allocator's symbols be changed"
                                               : NULL;
}
