#define _GNU_SOURCE

#include "frees.h"

#include "gone.h"
#include "late.h"
#include "quarantine.h"
#include "redirect.h"
#include "visits.h"

#include <errno.h>
#include <malloc.h>

// new[] may put the number of elements before them.
enum { COOKIE = 8, LARGEST_COOKIE = 16 };

// A larger block is moved by hand only if it grows by half, so that many small steps do not take quadratic time.
enum { ALWAYS_MOVED = 4096, LARGEST_MOVED = 1 << 20 };

static struct {
    const Library *library;
    Range operator_new;
    const uintptr_t *slot_of_free;
    uintptr_t hook;
} cpp;

void frees_start(void) {
    if (watch.exact && watch.allocator.end == 0 && quarantine_start()) {
        blocks_notice_every_free();
        STORE_RELEASE(watch.inspects, true);
    }
}

void frees_consider(const Loaded *library, void *hook) {
    Range operator_new = watch.exact && cpp.library == NULL ? loaded_function(library, "_Znwm") : (Range){0, 0};
    const Library *runtime = operator_new.end == 0 ? NULL : library_at(operator_new.start);
    // `delete` ends in a jump to free, so only the slot through which it goes tells the two apart.
    if (runtime != NULL && runtime->role == ROLE_RUNTIME && watch.allocator.end == 0 &&
        (cpp.slot_of_free = redirect_only_in(library, "free", hook)) != NULL) {
        cpp.operator_new = operator_new;
        cpp.hook = (uintptr_t)hook;
        STORE_RELEASE(cpp.library, runtime);
    }
}

bool frees_is_new(const void *caller) {
    return LOAD_ACQUIRE(cpp.library) != NULL && range_holds(cpp.operator_new, (uintptr_t)caller);
}

// A library may have a `delete` of its own, which calls free. It has none if it calls the runtime's `new` itself.
static bool is_mismatched(const Block *block, const void *caller) {
    const Library *owner = frame_library(block->native_stack->owner);
    bool is_tail_call = cpu_return_address((uintptr_t *)&caller) == (uintptr_t)diverted_return;
    return (block->fence.marks & FROM_NEW) != 0 && !allocating.deleting && owner != NULL &&
           frame_library(block->native_stack->frames[1]) == owner &&
           (is_tail_call ? visit_library() == owner : range_holds(owner->code, (uintptr_t)caller)) &&
           library_at(cpp.operator_new.start) == cpp.library && LOAD_RELAXED(*cpp.slot_of_free) == cpp.hook;
}

OWN_FRAME static void report(MemoryProblem problem, const Block *block) {
    faults_report(&(Evidence){problem, (int64_t)block->size, -1, {block->call, block->native_stack}, {NULL, NULL}},
                  AT_CULPRITS_FREE);
}

OWN_FRAME static bool is_cleaners_free(void) {
    JavaStack *stack = faults_java_stack();
    bool is = stack == NULL || stack->in_buffer_cleaner;
    java_stack_leave(stack);
    return is;
}

static Verdict check_known(const Block *block, const void *caller) {
    const JavaStack *allocated = call_stack(block->call);
    if (allocated != NULL && allocated->in_direct_buffer && (caller != NULL || !is_cleaners_free())) {
        report(FREED_DIRECT_BUFFER, block);
    } else if (is_mismatched(block, caller)) {
        report(FREED_WHAT_NEW_MADE, block);
    }
    return fence_inspect_removed(block) ? KEEP_IT : HOLD_IT_BACK;
}

// `block` is only room to work in.
static Verdict check_unknown(uintptr_t address, const void *caller, Block *block) {
    for (uintptr_t cookie = COOKIE; cookie <= LARGEST_COOKIE && address != 0; cookie += COOKIE) {
        if (blocks_find(address - cookie, block, true)) {
            bool is_array = is_mismatched(block, caller);
            if (is_array) {
                report(FREED_WHAT_NEW_MADE, block);
                blocks_discard(address - cookie);
            }
            block_leave(block);
            return is_array ? KEEP_IT : FREE_IT;
        }
    }
    quarantine_report_second_free(address);
    return FREE_IT;
}

static bool may_look(const void *caller) {
    return !allocating.busy && LOAD_ACQUIRE(watch.on) && !is_jvms_call(caller);
}

OWN_FRAME static Verdict check(const void *address, const void *caller, Block *block, bool is_known) {
    if (!LOAD_ACQUIRE(watch.inspects) || (is_known && block->fence.marks == 0)) {
        return FREE_IT;
    }
    if (!may_look(caller)) {
        return is_known ? HOLD_IT_BACK : FREE_IT;
    }
    int error = errno;
    bool was_busy = begin_busy();
    Verdict verdict = is_known ? check_known(block, caller) : check_unknown((uintptr_t)address, caller, block);
    end_busy(was_busy);
    errno = error;
    return verdict;
}

Verdict frees_begin(const void *address, const void *caller, Block *removed) {
    bool is_known = blocks_remove(address, removed);
    Verdict verdict = check(address, caller, removed, is_known);
    if (is_known) {
        gone_note_free(removed, caller);
    }
    if (is_known && verdict != HOLD_IT_BACK) {
        late_note_free(removed, caller);
    }
    return verdict;
}

void frees_hold_back(const Block *removed, void *base, const void *caller) {
    int error = errno;
    if (may_look(caller)) {
        begin_busy();
        quarantine_add(removed, base, quarantine_step(removed, caller));
        end_busy(false);
    } else if (base != NULL) {
        fences_release(~removed->hidden, base);
    }
    errno = error;
    late_note_free(removed, caller);
}

// A block that has the room stays where it is, as it would without a fence. A careless program may count on that.
OWN_FRAME Resizing frees_plan_resize(const void *old, size_t size, const void *caller) {
    Block block;
    if (!LOAD_ACQUIRE(watch.inspects) || !LOAD_ACQUIRE(watch.on) || old == NULL) {
        return (Resizing){AS_USUAL, SIZE_MAX};
    }
    if (!blocks_find((uintptr_t)old, &block, false) || block.fence.marks == 0) {
        bool fits = caller != NULL && may_look(caller) && size <= malloc_usable_size((void *)old);
        return (Resizing){AS_USUAL, fits ? 0 : SIZE_MAX};
    }
    size_t room = fence_usual_room(&block);
    bool outgrows = block.fence.bits != 0 && size > room && room <= LARGEST_MOVED &&
                    (room <= ALWAYS_MOVED || size - room >= room / 2);
    if (!outgrows && fences_pin((uintptr_t)old)) {
        return (Resizing){AS_USUAL, size <= room ? fence_length(block.fence) : SIZE_MAX};
    }
    return size > 0 && size <= room ? (Resizing){IN_PLACE, 0} : (Resizing){BY_HAND, room};
}

bool frees_begin_resize(const void *old, Way way, const void *caller, Block *removed) {
    bool is_known = blocks_may_hold(old) && blocks_remove(old, removed);
    if (is_known && removed->fence.marks != 0 && way == AS_USUAL) {
        fences_unpin((uintptr_t)old);
    }
    check(old, caller, removed, is_known);
    return is_known;
}

void frees_end_resize(const Block *removed, const void *address, size_t size, const void *caller) {
    if (address == NULL && size > 0) {
        blocks_add(removed);
        return;
    }
    if ((uintptr_t)address != ~removed->hidden) {
        gone_note_free(removed, caller);
    }
    block_leave(removed);
}
