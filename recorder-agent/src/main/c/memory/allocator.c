// The common path of each hook is a few instructions and a jump to the real function. The rest is out of line.
#define _GNU_SOURCE
#include "allocator.h"

#include "redirect.h"

#include <dlfcn.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

#define RARE __attribute__((noinline, cold)) static

// Where a function's arguments have the size.
typedef enum { IN_FIRST, IN_SECOND, AS_PRODUCT, IN_WHOLE_PAGES } Shape;

// The JVM's header, if it tracks native memory, is no longer than this.
enum { LONGEST_HEADER = 64 };

static Allocate *real_malloc;
static Release *real_free;

static inline size_t size_in(Shape shape, size_t a, size_t b) {
    return shape == IN_FIRST ? a : shape == IN_SECOND ? b : shape == AS_PRODUCT ? a * b : (a + PAGE - 1) / PAGE * PAGE;
}

RARE void *allocate_and_offer(size_t a, size_t b, size_t c, Allocate *allocate, Shape shape, const void *caller) {
    // The countdown has wrapped round to a huge number, and must not stay there if `new` throws.
    allocating.countdown = watch.exact ? 0 : PAGE;
    size_t size = size_in(shape, a, b);
    size_t fence = shape == AS_PRODUCT && __builtin_mul_overflow(a, b, &size) ? 0 : sampling_fence(size, caller);
    if (fence > 0) {
        a = shape == AS_PRODUCT ? 1 : shape == IN_SECOND ? a : size + fence;
        b = size + fence;
    }
    return sampling_offer(allocate(a, b, c), size, 0, fence, SORT_MALLOC, caller);
}

// It returns `b`, so that `move` can end in a jump to it, and leave no frame on the stack.
RARE void *forget_and_release(void *address, size_t b, size_t c, Release *release, const void *caller) {
    if (allocating.freeing != 0 && allocating.freeing - (uintptr_t)address <= LONGEST_HEADER) {
        allocating.freeing = ~(uintptr_t)address;
        return (void *)b;
    }
    Block removed;
    Verdict verdict = frees_begin(address, caller, &removed);
    if (verdict == FREE_IT) {
        release(address, b, c);
    } else if (verdict == HOLD_IT_BACK) {
        frees_hold_back(&removed, address, caller);
    }
    return (void *)b;
}

RARE void *move(void *old, size_t size, size_t bytes, const void *caller) {
    void *address = size == 0 && watch.glibc ? NULL : allocate_and_offer(size, 0, 0, real_malloc, IN_FIRST, caller);
    if (address != NULL) {
        memcpy(address, old, bytes < size ? bytes : size);
    }
    return address != NULL || size == 0 ? forget_and_release(old, (size_t)address, 0, real_free, caller) : NULL;
}

RARE void *resize_and_offer(void *old, size_t size, size_t c, Resize *resize, bool due, const void *caller) {
    Resizing plan = frees_plan_resize(old, size, caller);
    if (plan.way == BY_HAND) {
        return move(old, size, plan.bytes, caller);
    }
    // A size of 0 frees the block.
    size_t fence = due && size > 0 ? sampling_fence(size, caller) : 0;
    fence = fence < plan.bytes ? fence : plan.bytes;
    Block removed;
    bool was_sampled = frees_begin_resize(old, plan.way, caller, &removed);
    // A program may have used all the room that its block had, which can be more than it asked for.
    size_t filled = old == NULL ? 0 : was_sampled && watch.exact && watch.glibc ? malloc_usable_size(old) : size;
    void *address = plan.way == IN_PLACE ? old : resize(old, size + fence, c);
    if (was_sampled) {
        frees_end_resize(&removed, address, size, caller);
    }
    return due ? sampling_offer(address, size, filled, fence, SORT_MALLOC, caller) : address;
}

// clang-format off
#define ALLOCATORS(X) \
    X(calloc, AS_PRODUCT, NEEDED) X(memalign, IN_SECOND, NEEDED) X(aligned_alloc, IN_SECOND, NEEDED) X(valloc, IN_FIRST, NEEDED) \
    /* A preloaded allocator has its own operator new, in eight forms. The usual one calls malloc. */ \
    X(_Znwm, IN_FIRST, IF_ALLOCATORS) X(_ZnwmRKSt9nothrow_t, IN_FIRST, IF_ALLOCATORS) \
    X(_Znam, IN_FIRST, IF_ALLOCATORS) X(_ZnamRKSt9nothrow_t, IN_FIRST, IF_ALLOCATORS) \
    X(_ZnwmSt11align_val_t, IN_FIRST, IF_ALLOCATORS) X(_ZnwmSt11align_val_tRKSt9nothrow_t, IN_FIRST, IF_ALLOCATORS) \
    X(_ZnamSt11align_val_t, IN_FIRST, IF_ALLOCATORS) X(_ZnamSt11align_val_tRKSt9nothrow_t, IN_FIRST, IF_ALLOCATORS) \
    X(mallocx, IN_FIRST, IF_ALLOCATORS) X(pvalloc, IN_WHOLE_PAGES, IF_ALLOCATORS) \
    X(__libc_malloc, IN_FIRST, IF_ALLOCATORS) X(__libc_calloc, AS_PRODUCT, IF_ALLOCATORS) X(__libc_memalign, IN_SECOND, IF_ALLOCATORS)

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

#define ALLOCATOR(name, shape, reach)                                                                          \
    static Allocate *real_##name;                                                                              \
    static void *hook_##name(size_t a, size_t b, size_t c) {                                                   \
        return sampling_is_due(size_in(shape, a, b)) ? allocate_and_offer(a, b, c, real_##name, shape, CALLER) \
                                                     : real_##name(a, b, c);                                   \
    }

#define RELEASER(name, reach)                                                                             \
    static Release *real_##name;                                                                          \
    static void hook_##name(void *address, size_t b, size_t c) {                                          \
        LIKELY(!blocks_may_hold(address)) ? real_##name(address, b, c)                                    \
                                          : (void)forget_and_release(address, b, c, real_##name, CALLER); \
    }

#define RESIZER(name, reach)                                                                          \
    static Resize *real_##name;                                                                       \
    static void *hook_##name(void *old, size_t size, size_t c) {                                      \
        bool due = sampling_is_due(size);                                                             \
        return due || blocks_may_hold(old) ? resize_and_offer(old, size, c, real_##name, due, CALLER) \
                                           : real_##name(old, size, c);                               \
    }

ALLOCATOR(malloc, IN_FIRST, NEEDED)
RELEASER(free, NEEDED)
ALLOCATORS(ALLOCATOR)
RELEASERS(RELEASER)
RESIZERS(RESIZER)

static int (*real_posix_memalign)(void **, size_t, size_t);

static int hook_posix_memalign(void **result, size_t alignment, size_t size) {
    if (!sampling_is_due(size)) {
        return real_posix_memalign(result, alignment, size);
    }
    size_t fence = sampling_fence(size, CALLER);
    int error = real_posix_memalign(result, alignment, size + fence);
    sampling_offer(error == 0 ? *result : NULL, size, 0, fence, SORT_MALLOC, CALLER);
    return error;
}

static size_t (*real_malloc_usable_size)(void *);

static size_t hook_malloc_usable_size(void *address) {
    size_t room = LOAD_ACQUIRE(watch.on) ? fences_widen(address) : 0;
    return room > 0 ? room : real_malloc_usable_size(address);
}

static void hook_delete(void *address) {
    allocating.deleting = true;
    forget_and_release(address, 0, 0, real_free, CALLER);
    allocating.deleting = false;
}

void allocator_consider(const Loaded *library) {
    frees_consider(library, hook_delete);
}

void allocator_release(void *address) {
    real_free(address, 0, 0);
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
#define ALLOCATES(name, shape, reach) REDIRECT(name, reach, false)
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
    static const Redirect asking = {
        "malloc_usable_size", hook_malloc_usable_size, &real_malloc_usable_size, NEEDED, true, NULL};
    return redirect_add(redirects, sizeof redirects / sizeof *redirects) &&
           (!watch.exact || !is_libcs || redirect_add(&asking, 1));
}
