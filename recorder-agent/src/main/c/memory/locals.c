// To count each reference would take a hook on every JNI function, and on every native method. So the functions that
// make one only count down, and now and then the thread looks at the JVM's own list.
#include "locals.h"

#include "../hooks.h"
#include "hotspot.h"
#include "pool.h"

#include <errno.h>

enum {
    CALLS_BETWEEN_LOOKS = 64,
    FEW = 32, // twice what JNI promises
    // HotSpot copes with any number, and much code relies on that. So a pile that has gone counts only if it was
    MANY = 1000,           // this large, on an attached thread or with MANY_BYTES allocated meanwhile,
    VERY_MANY = 8192,      // or this large anywhere,
    MOST_ELEMENTS = 65536, // or this large if it only names the elements of an array that is being filled.
    MANY_BYTES = 32 << 20,
};

typedef struct Pile {
    struct Pile *outer;
    uintptr_t java_frame;
    Call *call; // NULL on an attached thread. The pile is no user of it.
    NativeStack *native_stack;
    int64_t inherited;    // what was covered at its first look, and may be from earlier calls
    int64_t first, count; // at its first look, and at its last
    int64_t allocated;    // what the thread had taken from the heap at the first
    uint32_t stored;      // and local_calls.stored then
    uint32_t born;
    bool is_recorded;
} Pile;

static Spares spares = {.pool = &block_pool, .size = sizeof(Pile)};
static jclass out_of_memory;

static uintptr_t address_of(const Pile *pile) {
    return made_up_address(OF_A_PILE, pool_index(&block_pool, pile));
}

static Block block_of(const Pile *pile) {
    Block block = block_new(address_of(pile), 0, (uint64_t)pile->count * UNIT_WEIGHT, SORT_LOCAL_REFERENCES);
    block.native_stack = pile->native_stack;
    block.call = pile->call;
    block.born = pile->born;
    block_share(&block);
    return block;
}

static bool has_run_out_of_heap(JNIEnv *env) {
    jthrowable thrown = settings.jvm_checks ? NULL : real.ExceptionOccurred(env);
    bool has = thrown != NULL && real.IsInstanceOf(env, thrown, out_of_memory);
    if (thrown != NULL) {
        real.DeleteLocalRef(env, thrown);
    }
    return has;
}

// Code that has asked for room knows what it does.
static bool is_planned(const Pile *pile) {
    return pile->count - FEW <= local_calls.planned;
}

static bool was_too_large(JNIEnv *env, const Pile *pile) {
    if (is_planned(pile)) {
        return false;
    }
    int64_t bytes = hotspot_allocated_bytes() - pile->allocated;
    if (pile->count >= pile->first + FEW && bytes >= MANY_BYTES / 2 && has_run_out_of_heap(env)) {
        return true;
    }
    bool fills_an_array = local_calls.stored - pile->stored >= pile->count / 16;
    return pile->count >= (fills_an_array                              ? MOST_ELEMENTS
                           : pile->call == NULL || bytes >= MANY_BYTES ? MANY
                                                                       : VERY_MANY);
}

static void end_pile(bool is_late) {
    Pile *pile = allocating.pile;
    if (pile->is_recorded) {
        blocks_discard(address_of(pile));
    }
    if (is_late) {
        Block block = block_of(pile);
        blocks_add_late(&block);
    }
    allocating.pile = pile->outer;
    native_stack_leave(pile->native_stack);
    spares_give(&spares, pile);
}

// Returns the pile of this frame, or NULL. A longjmp may have left calls below it.
static Pile *pile_of(uintptr_t java_frame) {
    while (allocating.pile != NULL && allocating.pile->java_frame < java_frame) {
        end_pile(false);
    }
    return allocating.pile != NULL && allocating.pile->java_frame == java_frame ? allocating.pile : NULL;
}

// A look takes time in proportion to the count.
static void count_down_from(int64_t count) {
    local_calls.countdown = CALLS_BETWEEN_LOOKS + (int32_t)(count / 32);
}

void locals_end_call(uintptr_t java_frame, bool may_ask) {
    Pile *pile = pile_of(java_frame);
    if (pile == NULL) {
        return;
    }
    References now = may_ask ? hotspot_local_references() : (References){0, 0};
    // Frames that are not popped stay with the thread, so many calls may have added to them.
    if (now.covered > pile->inherited && now.covered - local_calls.reported >= MANY) {
        pile->count = now.covered - local_calls.reported;
        local_calls.reported = (int32_t)now.covered;
        end_pile(true);
    } else {
        pile->count = now.all - pile->inherited > pile->count ? now.all - pile->inherited : pile->count;
        end_pile(may_ask && was_too_large(hotspot_env(), pile));
    }
    local_calls.planned = 0;
    count_down_from(now.covered);
}

static void begin_pile(const JavaCall *java, References now, const void *caller) {
    int64_t count = now.all - now.covered;
    uintptr_t *return_slot;
    NativeStack *native_stack = native_stack_take(caller, java, &return_slot);
    Call *call = call_join(java->sp, return_slot);
    Pile *pile = call != NULL || java->sp == 0 ? spares_take(&spares) : NULL;
    if (pile != NULL) {
        *pile = (Pile){allocating.pile,
                       call != NULL ? java->sp : NO_JAVA_FRAME,
                       call,
                       native_stack,
                       now.covered,
                       count,
                       count,
                       hotspot_allocated_bytes(),
                       local_calls.stored,
                       LOAD_RELAXED(watch.seconds),
                       false};
        allocating.pile = pile;
    } else {
        native_stack_leave(native_stack);
    }
    call_leave(call);
}

// A call that goes on, or that may not live to return, cannot wait for its stack.
static void raise_pile(JNIEnv *env, Pile *pile, const JavaCall *java, int64_t count, const void *caller) {
    if (count > pile->count) {
        uintptr_t *return_slot;
        native_stack_leave(pile->native_stack);
        pile->native_stack = native_stack_take(caller, java, &return_slot);
    }
    pile->count = count > 0 ? count : 0;
    bool lasts = pile->call == NULL || LOAD_RELAXED(watch.seconds) - pile->born >= 2 || count >= VERY_MANY;
    if (pile->is_recorded || (lasts && count >= pile->first + FEW && !is_planned(pile))) {
        if (pile->call != NULL && call_stack(pile->call) == NULL) {
            STORE_RELEASE(pile->call->stack, java_stack_take(env));
        }
        Block block = block_of(pile);
        pile->is_recorded ? blocks_replace(&block) : blocks_add(&block);
        pile->is_recorded = true;
    }
}

static void look_closely(JNIEnv *env, References now, const void *caller) {
    JavaCall java;
    hotspot_java_call(&java);
    Pile *pile = pile_of(java.sp != 0 ? java.sp : NO_JAVA_FRAME);
    if (pile != NULL && now.all - pile->inherited < pile->count / 2) {
        end_pile(was_too_large(env, pile));
    } else if (pile != NULL) {
        raise_pile(env, pile, &java, now.all - pile->inherited, caller);
    } else if (now.all >= FEW) {
        begin_pile(&java, now, caller);
    }
}

static void look(JNIEnv *env, const void *caller) {
    const Caller *known = caller_of(caller);
    if (allocating.busy || !LOAD_ACQUIRE(watch.on) || known->in_jdk || known->in_agent || jvm_own_env() != env ||
        (this_thread != NULL && thread_in_critical(this_thread))) {
        local_calls.countdown = CALLS_BETWEEN_LOOKS;
        return;
    }
    int error = errno;
    bool was_busy = begin_busy();
    References now = hotspot_local_references();
    if (now.all >= FEW || allocating.pile != NULL) {
        look_closely(env, now, caller);
    }
    count_down_from(now.all);
    end_busy(was_busy);
    errno = error;
}

bool locals_start(JNIEnv *env) {
    out_of_memory = real.NewGlobalRef(env, real.FindClass(env, "java/lang/OutOfMemoryError"));
    bool can = hotspot_find_local_references(env);
    if (can) {
        calls_look_with(look);
    }
    return can;
}
