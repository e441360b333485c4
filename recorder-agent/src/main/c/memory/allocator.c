// The common path of each hook is a few instructions and a jump to the real function. The rest is out of line.
#define _GNU_SOURCE
#include "allocator.h"

#include "redirect.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define CALLER __builtin_return_address(0)
#define RARE __attribute__((noinline, cold)) static

RARE void *allocate_and_offer(size_t a, size_t b, size_t c, Allocate *allocate, size_t size, const void *caller) {
    // The countdown has wrapped round to a huge number, and must not stay there if `new` throws.
    allocating.countdown = watch.exact ? 0 : PAGE;
    return sampling_offer(allocate(a, b, c), size, 0, false, caller);
}

OWN_FRAME void allocator_forget(const void *address, const void *caller) {
    Block removed;
    bool found = blocks_remove(address, &removed);
    frees_check(address, found ? &removed : NULL, caller);
    if (found) {
        block_leave(&removed);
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
    return due ? sampling_offer(address, size, filled, false, caller) : address;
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
typedef void *Map(void *, size_t, int, int, int, off_t);
static Map *real_mmap, *real_mmap64;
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

static void *note_mapping(void *address, size_t size, int protection, int flags, const void *caller) {
    if (address != MAP_FAILED && (flags & MAP_FIXED) != 0) {
        mappings_remove(pages_at(address, size));
    }
    // What cannot be written is only reserved.
    if (address != MAP_FAILED && (flags & MAP_ANONYMOUS) != 0 && (protection & PROT_WRITE) != 0) {
        offer_mapping(address, size, caller);
    }
    return address;
}

// A preloaded library may define one of these and not the other.
static void *hook_mmap(void *wanted, size_t size, int protection, int flags, int file, off_t offset) {
    return note_mapping(real_mmap(wanted, size, protection, flags, file, offset), size, protection, flags, CALLER);
}

static void *hook_mmap64(void *wanted, size_t size, int protection, int flags, int file, off_t offset) {
    return note_mapping(real_mmap64(wanted, size, protection, flags, file, offset), size, protection, flags, CALLER);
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
    FREES(mmap, ONLY_CALLS)
    FREES(mmap64, ONLY_CALLS)
    FREES(munmap, ONLY_CALLS)
    FREES(mremap, ONLY_CALLS)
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
