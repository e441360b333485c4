#define _GNU_SOURCE
#include "loads.h"

#include "allocator.h"
#include "hotspot.h"
#include "native_stacks.h"
#include "redirect.h"
#include "returns.h"

#include <dlfcn.h>
#include <errno.h>

enum { SECONDS_BETWEEN_LOOKS = 10, MOST_TRIES = 8 };

// The dynamic linker's list at one moment. New libraries come last in it.
typedef struct {
    unsigned long long changes;
    size_t count;
} List;

typedef struct {
    List list;
    size_t index, first_new;
    bool looks_again; // at the slots of old libraries
    bool settled;
    void (*visit)(const Loaded *library, bool is_new, void *pass);
} Pass;

// Its holder waits for no other lock.
static Mutex mutex = MUTEX_INITIALIZER;
static List redirected;
static uint32_t next_look = UINT32_MAX;

static int count_library(struct dl_phdr_info *listed, size_t size UNUSED, void *context) {
    List *list = context;
    list->changes = list->count++ == 0 ? listed->dlpi_adds + listed->dlpi_subs : list->changes;
    return 0;
}

// No library is unloaded during this call.
static int visit_library(struct dl_phdr_info *listed, size_t size UNUSED, void *context) {
    Pass *pass = context;
    if (listed->dlpi_adds + listed->dlpi_subs != pass->list.changes) {
        return 1;
    }
    Loaded library = loaded_from(listed);
    os_lock(&mutex);
    pass->visit(&library, pass->index++ >= pass->first_new, pass);
    os_unlock(&mutex);
    return 0;
}

// Returns false if the list has changed meanwhile.
static bool visit_libraries(Pass *pass, void (*visit)(const Loaded *, bool, void *)) {
    pass->index = 0;
    pass->visit = visit;
    return dl_iterate_phdr(visit_library, pass) == 0;
}

static void note_allocator(const Loaded *library, bool is_new, void *pass UNUSED) {
    if (is_new) {
        redirect_note_allocator(library);
    }
    // The functions of one that was there before the watch may have been looked up.
    if (is_new && LOAD_ACQUIRE(watch.on)) {
        bundled_review();
        bundled_consider(library);
    }
}

static void redirect_library(const Loaded *library, bool is_new, void *context) {
    Pass *pass = context;
    uintptr_t start = loaded_range(library).start;
    if (start == watch.self.start || start == watch.allocator.start) {
        return;
    }
    // A library that has been running must go on seeing the addresses that it has seen.
    if (is_new && !(LOAD_ACQUIRE(watch.on) && libraries_came_first(library))) {
        redirect_data(library);
    }
    if (is_new || pass->looks_again) {
        pass->settled &= redirect_call_slots(library);
    }
    if (is_new) {
        allocator_consider(library);
    }
}

// Returns false if another thread has loaded or unloaded a library meanwhile.
static bool try_to_catch_up(void) {
    os_lock(&mutex);
    List before = redirected;
    uint32_t now = LOAD_RELAXED(watch.seconds);
    Pass pass = {.looks_again = now >= next_look, .settled = true};
    os_unlock(&mutex);
    dl_iterate_phdr(count_library, &pass.list);
    bool changed = pass.list.changes != before.changes || pass.list.count != before.count;
    if (!changed && !pass.looks_again) {
        return true;
    }
    // glibc counts each library that comes or goes. musl counts calls of dlopen, and unloads nothing.
    size_t changes = (size_t)(pass.list.changes - before.changes);
    pass.first_new = before.count > changes ? before.count - changes : 0;
    // A library is listed before it is relocated. This waits until that is done.
    dladdr(&mutex, &(Dl_info){0});
    __atomic_add_fetch(&watch.loads, changed, __ATOMIC_RELAXED);
    if (!visit_libraries(&pass, note_allocator) || !visit_libraries(&pass, redirect_library)) {
        return false;
    }
    os_lock(&mutex);
    redirected = pass.list;
    if (!pass.settled) {
        next_look = now + (changed ? 1 : SECONDS_BETWEEN_LOOKS);
    } else if (pass.looks_again) {
        next_look = UINT32_MAX;
    }
    os_unlock(&mutex);
    return true;
}

void loads_catch_up(void) {
    for (int tries = 0; tries < MOST_TRIES && !try_to_catch_up(); tries++) {
    }
}

static void *(*real_dlopen)(const char *, int);

OWN_FRAME static void catch_up_at_return(void) {
    __atomic_add_fetch(&watch.loads, 1, __ATOMIC_RELAXED);
    if (allocating.busy || !LOAD_ACQUIRE(watch.on)) {
        return;
    }
    int error = errno;
    bool was_busy = begin_busy();
    JavaCall java;
    hotspot_java_call(&java);
    Call *call = call_join(java.sp, native_stack_return_slot(NULL, &java));
    if (call != NULL) {
        call->has_loaded = true;
        call_leave(call);
    }
    end_busy(was_busy);
    errno = error;
}

// It must end in a jump, since dlopen searches the RUNPATH of whoever it is to return to.
static void *hook_dlopen(const char *path, int flags) {
    catch_up_at_return();
    return real_dlopen(path, flags);
}

// The second round also catches a free that another thread was binding during the first.
bool loads_start(void) {
    static const Redirect loading = {"dlopen", hook_dlopen, &real_dlopen, ONLY_CALLS, false, NULL};
    redirect_add(&loading, 1);
    if (settings.attached) {
        libraries_note_first();
    }
    for (int round = 0; round < 2 && !redirect_has_failed(); round++) {
        redirect_begin_round(round == 0);
        if (!settings.attached) {
            redirect_give_addresses();
        }
        redirected = (List){0, 0};
        loads_catch_up();
    }
    if (settings.attached && watch.exact && !redirect_has_failed()) {
        redirect_give_addresses();
    }
    return !redirect_has_failed();
}
