// A hook has no room for a list of frames. So one walk works out the stack's hash, and only a stack that is new is
// walked again, into its record.
//
// A walk takes some 20 ns a frame, which is too long for check mode. So a stack that comes again is recognised by
// looking at just the words where the walk found its return addresses.
#include "native_stacks.h"

#include "hotspot.h"
#include "pool.h"
#include "unwind.h"

enum { MAX_STEPS = 1024, MAX_BUCKETS = 1 << 15, POOL_BYTES_A_BUCKET = 2048, MAX_HINTS = 8 };

// What `users` is while a record is written.
#define BEING_WRITTEN (INT64_MIN / 2)

NativeStack jvm_native_stack = {.role = ROLE_JVM};
static NativeStack no_room = {.role = ROLE_LIBRARY};

// A record never leaves its bucket, so no thread can lose its way in one.
static NativeStack *buckets[MAX_BUCKETS];

// The native stack that was last seen for a key: its index in the pool, and above that the key's low half.
static uint64_t hints[MAX_BUCKETS];

// In time each bucket gets a record, which stays. More of them save walks, but they must leave most of the pool free.
static size_t index_of(uint64_t hash) {
    uint64_t count = (uint64_t)stack_pool.limit / POOL_BYTES_A_BUCKET;
    return (hash >> 32) * (count < MAX_BUCKETS ? count : MAX_BUCKETS) >> 32;
}

const Library *frame_library(NativeFrame frame) {
    return pool_record(&stack_pool, frame.library);
}

typedef struct {
    uint64_t hash;
    uintptr_t *return_slot;
    bool is_plain;
} Walked;

static uintptr_t anchor_of(const JavaCall *java) {
    return java->sp != 0 ? java->sp : java->stack.end;
}

static uint16_t place_of(const uintptr_t *slot, const JavaCall *java) {
    uintptr_t words = (anchor_of(java) - (uintptr_t)slot) / sizeof *slot;
    return words <= UINT16_MAX ? (uint16_t)words : 0;
}

static void add_frame(NativeStack *stack, NativeFrame frame, uint16_t place) {
    stack->can_be_recognised &= place != 0;
    stack->places[stack->depth] = place;
    stack->frames[stack->depth++] = frame;
    if (stack->owner.library == 0 && frame_library(frame)->role != ROLE_RUNTIME) {
        stack->owner = frame;
        stack->role = frame_library(frame)->role;
    }
}

// `stack` may be NULL.
OWN_FRAME static void walk_stack(const JavaCall *java, Walked *walked, NativeStack *stack) {
    Walk walk;
    cpu_registers(&walk.registers);
    unwind_begin(&walk, java->stack);
    *walked = (Walked){.is_plain = true};
    bool in_jvm = false;
    for (int steps = 0, depth = 0; steps < MAX_STEPS && walk.code.library != 0; steps++) {
        uintptr_t pc = walk.registers.pc;
        if (depth < NATIVE_FRAMES && (depth > 0 || !range_holds(watch.self, pc))) {
            NativeFrame frame = {walk.code.library, (uint32_t)(pc - unwind_library(&walk)->base)};
            walked->hash = hash_more(walked->hash, (uint64_t)frame.library << 32 | frame.offset);
            depth++;
            if (stack != NULL) {
                add_frame(stack, frame, place_of(walk.return_slot, java));
            }
        } else if (depth > 0 && stack != NULL) {
            stack->can_be_recognised = false;
        }
        in_jvm = range_holds(watch.jvm, pc);
        walked->is_plain &= !range_holds(watch.loader, pc);
        if ((depth == NATIVE_FRAMES && java->sp == 0) || !unwind_step(&walk) || walk.registers.sp == java->sp) {
            break;
        }
    }
    bool reached_java = walk.registers.sp == java->sp;
    walked->is_plain &= reached_java;
    walked->return_slot = java->sp == 0 || in_jvm ? NULL
                          : reached_java          ? walk.return_slot
                                                  : hotspot_find_return_slot(java, walk.registers.fp);
    if (stack != NULL) {
        stack->return_place = place_of(walked->return_slot, java);
        stack->can_be_recognised &= (java->sp == 0 || reached_java) && stack->depth > 0;
    }
}

bool native_stack_share(NativeStack *stack) {
    if (__atomic_add_fetch(&stack->users, 1, __ATOMIC_ACQ_REL) > 0) {
        return true;
    }
    native_stack_leave(stack);
    return false;
}

void native_stack_leave(NativeStack *stack) {
    if (stack != NULL) {
        __atomic_sub_fetch(&stack->users, 1, __ATOMIC_ACQ_REL);
    }
}

static NativeStack *find(NativeStack *first, uint64_t hash) {
    for (NativeStack *stack = first; stack != NULL; stack = stack->next) {
        if (LOAD_RELAXED(stack->hash) == hash && native_stack_share(stack)) {
            if (LOAD_RELAXED(stack->hash) == hash) {
                return stack;
            }
            native_stack_leave(stack);
        }
    }
    return NULL;
}

// Returns a record in the bucket that is BEING_WRITTEN, or NULL.
static NativeStack *claim(NativeStack **bucket) {
    for (NativeStack *stack = LOAD_ACQUIRE(*bucket); stack != NULL; stack = stack->next) {
        int64_t none = 0;
        if (LOAD_RELAXED(stack->users) == 0 && COMPARE_AND_SET(stack->users, none, BEING_WRITTEN)) {
            return stack;
        }
    }
    NativeStack *stack = pool_take(&stack_pool, sizeof *stack);
    if (stack != NULL) {
        stack->users = BEING_WRITTEN;
        PUBLISH(*bucket, stack);
    }
    return stack;
}

OWN_FRAME static NativeStack *find_by_walking(const JavaCall *java, uintptr_t **return_slot) {
    Walked walked;
    walk_stack(java, &walked, NULL);
    *return_slot = walked.return_slot;
    // The same frames lead to another record where they do not lead back to Java.
    uint64_t hash = hash_more(walked.hash, place_of(walked.return_slot, java));
    NativeStack **bucket = &buckets[index_of(hash)];
    NativeStack *stack = find(LOAD_ACQUIRE(*bucket), hash);
    if (stack != NULL) {
        return stack;
    }
    stack = claim(bucket);
    if (stack == NULL) {
        STORE_RELAXED(watch.refused_stack, true);
        native_stack_share(&no_room);
        return &no_room;
    }
    stack->owner = (NativeFrame){0, 0};
    stack->role = ROLE_LIBRARY;
    stack->depth = 0;
    stack->frees = 0;
    stack->can_be_recognised = true;
    walk_stack(java, &walked, stack);
    STORE_RELAXED(stack->hash, hash);
    __atomic_add_fetch(&stack->users, 1 - BEING_WRITTEN, __ATOMIC_RELEASE);
    return stack;
}

// Returns 0 if this is the native stack's stack. Otherwise it returns a number for the way in which it differs. Each
// return address fixes the size of the next frame, so a word that merely is left over from an earlier call is not
// looked at.
static uint64_t difference(const NativeStack *stack, const uintptr_t *anchor, size_t words_in_use) {
    for (uint64_t i = 0; i < stack->depth && stack->can_be_recognised; i++) {
        uintptr_t found = stack->places[i] <= words_in_use ? cpu_return_address(anchor - stack->places[i]) : 0;
        if (found != frame_library(stack->frames[i])->base + stack->frames[i].offset) {
            return hash_more(i, found) | 1;
        }
    }
    return !stack->can_be_recognised;
}

// Many stacks end in one caller. Where this one parts from a hint's, the word that differs leads to the next hint. If
// none fits, *key is where its own belongs.
OWN_FRAME static NativeStack *recognise(uint64_t *key, const uintptr_t *anchor, size_t words_in_use) {
    for (int tries = 1; tries <= MAX_HINTS; tries++) {
        uint64_t hint = LOAD_ACQUIRE(hints[index_of(*key)]);
        NativeStack *stack = hint >> 32 == (uint32_t)*key ? pool_record(&stack_pool, (uint32_t)hint) : NULL;
        if (stack == NULL || !native_stack_share(stack)) {
            break;
        }
        uint64_t differs = difference(stack, anchor, words_in_use);
        if (differs == 0) {
            return stack;
        }
        native_stack_leave(stack);
        *key = tries < MAX_HINTS ? hash_more(*key, differs) : *key;
    }
    return NULL;
}

NativeStack *native_stack_take(const void *caller, const JavaCall *java, uintptr_t **return_slot) {
    uint64_t key;
    uintptr_t *anchor = (uintptr_t *)anchor_of(java);
    size_t words_in_use = ((uintptr_t)anchor - (uintptr_t)&key) / sizeof *anchor;
    if (!range_holds((Range){java->stack.start, (uintptr_t)anchor}, (uintptr_t)&key)) {
        return find_by_walking(java, return_slot);
    }
    key =
        hash_more(hash_more(scatter((uintptr_t)caller), 2 * words_in_use + (java->sp != 0)), LOAD_RELAXED(watch.loads));
    NativeStack *stack = recognise(&key, anchor, words_in_use);
    if (stack != NULL) {
        *return_slot = java->sp == 0 || stack->return_place == 0 ? NULL : anchor - stack->return_place;
        return stack;
    }
    stack = find_by_walking(java, return_slot);
    if (stack->can_be_recognised) {
        STORE_RELEASE(hints[index_of(key)], key << 32 | pool_index(&stack_pool, stack));
    }
    return stack;
}

uintptr_t *native_stack_return_slot(const void *caller, const JavaCall *java) {
    uintptr_t *slot;
    native_stack_leave(native_stack_take(caller, java, &slot));
    return slot;
}

bool native_stack_leads_plainly_to(const JavaCall *java) {
    Walked walked;
    walk_stack(java, &walked, NULL);
    return walked.is_plain;
}
