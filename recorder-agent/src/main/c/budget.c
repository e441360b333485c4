// A guard takes time in proportion to the whole array, however little of it is touched. So each call site has a budget
// of time, past which only some of its gets are guarded. A site is a native caller with the Java frames above it.
#include "hooks.h"

enum {
    SMALL_BYTES = 2048,      // such a guard costs less than the stack that tells its site
    SITE_FRAMES = 8,         // enough to reach the application's line through a library's wrappers
    SITE_BITS = 14,          // sites with the same hash share a budget, so the table never fills
    CALLER_NANOS = 50000000, // a native caller may spend this before its sites are told apart
    SITE_NANOS = 200000000,  // a site may spend this at once, divided by the number of sites that have run out
    SHARE_OF_TIME = 20,      // and those sites share one part in this many of the time that passes
    MAX_NANOS_A_BYTE = 8,    // anything slower was a wait for a core
};

typedef struct {
    int64_t due; // 0 until the site has run out, and then the time from which it may have its next guard
    int64_t spent;
} GuardSite;

static GuardSite sites[1 << SITE_BITS];
static int64_t run_out;

static GuardSite *current_site(const Caller *caller) {
    jvmtiFrameInfo frames[SITE_FRAMES];
    jint depth = 0;
    (*jvmti)->GetStackTrace(jvmti, NULL, 0, SITE_FRAMES, frames, &depth);
    uint64_t key = (uintptr_t)caller;
    for (jint i = 0; i < depth; i++) {
        key = (key * 31 + (uintptr_t)frames[i].method) * 0x9E3779B97F4A7C15u + (uint64_t)frames[i].location;
    }
    return &sites[key * 0x9E3779B97F4A7C15u >> (64 - SITE_BITS)];
}

static void charge(GuardSite *site, int64_t nanos, int64_t time) {
    int64_t spent = __atomic_add_fetch(&site->spent, nanos, __ATOMIC_RELAXED);
    if (LOAD_RELAXED(site->due) == 0 && spent <= SITE_NANOS / (LOAD_RELAXED(run_out) + 1)) {
        return;
    }
    int64_t sharers =
        LOAD_RELAXED(site->due) == 0 ? __atomic_add_fetch(&run_out, 1, __ATOMIC_RELAXED) : LOAD_RELAXED(run_out);
    STORE_RELAXED(site->due, time + nanos * SHARE_OF_TIME * sharers);
}

Guard *guard_within_budget(Caller *caller, const void *elements, size_t bytes, bool shared) {
    if (bytes < SMALL_BYTES) {
        return guard_new(elements, bytes, shared);
    }
    GuardSite *site = LOAD_RELAXED(caller->guard_nanos) < CALLER_NANOS ? NULL : current_site(caller);
    int64_t start = os_precise_clock();
    if (site != NULL && start < LOAD_RELAXED(site->due)) {
        __atomic_add_fetch(&caller->unguarded, 1, __ATOMIC_RELAXED);
        return NULL;
    }
    Guard *guard = guard_new(elements, bytes, shared);
    int64_t taken = os_precise_clock() - start, most = (int64_t)bytes * MAX_NANOS_A_BYTE;
    // The release takes about as long again.
    int64_t nanos = 2 * (taken < most ? taken : most);
    if (site == NULL) {
        __atomic_add_fetch(&caller->guard_nanos, nanos, __ATOMIC_RELAXED);
    } else {
        charge(site, nanos, start);
    }
    return guard;
}
