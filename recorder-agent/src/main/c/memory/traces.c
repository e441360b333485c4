// A hook has no room for a list of frames. So one walk works out the stack's hash, and only a stack that is new is
// walked again, into its record.
//
// A walk takes some 20 ns a frame, which is too long for check mode. So a stack that comes again is recognised by
// looking at just the words where the walk found its return addresses.
#include "traces.h"

#include "hotspot.h"
#include "pool.h"
#include "unwind.h"

enum { MAX_STEPS = 1024, BUCKET_BITS = 13, HINT_BITS = 13, MAX_HINTS = 8 };

// What `users` is while a record is written.
#define BEING_WRITTEN (INT64_MIN / 2)

Trace jvm_trace = {.role = ROLE_JVM};
static Trace no_room = {.role = ROLE_LIBRARY};

// A record never leaves its bucket, so no thread can lose its way in one.
static Trace *buckets[1 << BUCKET_BITS];

// The trace that was last seen for a key: its index in the pool, and above that the key's low half.
static uint64_t hints[1 << HINT_BITS];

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

static void add_frame(Trace *trace, NativeFrame frame, uint16_t place) {
    trace->can_be_recognised &= place != 0;
    trace->places[trace->depth] = place;
    trace->frames[trace->depth++] = frame;
    if (trace->owner.library == 0 && frame_library(frame)->role != ROLE_RUNTIME) {
        trace->owner = frame;
        trace->role = frame_library(frame)->role;
    }
}

// `trace` may be NULL.
OWN_FRAME static void walk_stack(const JavaCall *java, Walked *walked, Trace *trace) {
    Walk walk;
    cpu_registers(&walk.registers);
    unwind_begin(&walk, java->stack);
    *walked = (Walked){.is_plain = true};
    bool in_jvm = false;
    for (int steps = 0, depth = 0; steps < MAX_STEPS && walk.code.library != 0; steps++) {
        uintptr_t pc = walk.registers.pc;
        if (depth < TRACE_FRAMES && (depth > 0 || !range_holds(watch.self, pc))) {
            NativeFrame frame = {walk.code.library, (uint32_t)(pc - unwind_library(&walk)->base)};
            walked->hash = hash_more(walked->hash, (uint64_t)frame.library << 32 | frame.offset);
            depth++;
            if (trace != NULL) {
                add_frame(trace, frame, place_of(walk.return_slot, java));
            }
        } else if (depth > 0 && trace != NULL) {
            trace->can_be_recognised = false;
        }
        in_jvm = range_holds(watch.jvm, pc);
        walked->is_plain &= !range_holds(watch.loader, pc);
        if ((depth == TRACE_FRAMES && java->sp == 0) || !unwind_step(&walk) || walk.registers.sp == java->sp) {
            break;
        }
    }
    bool reached_java = walk.registers.sp == java->sp;
    walked->is_plain &= reached_java;
    walked->return_slot = java->sp == 0 || in_jvm ? NULL
                          : reached_java          ? walk.return_slot
                                                  : hotspot_find_return_slot(java, walk.registers.fp);
    if (trace != NULL) {
        trace->return_place = place_of(walked->return_slot, java);
        trace->can_be_recognised &= (java->sp == 0 || reached_java) && trace->depth > 0;
    }
}

bool trace_share(Trace *trace) {
    if (__atomic_add_fetch(&trace->users, 1, __ATOMIC_ACQ_REL) > 0) {
        return true;
    }
    trace_leave(trace);
    return false;
}

void trace_leave(Trace *trace) {
    __atomic_sub_fetch(&trace->users, 1, __ATOMIC_ACQ_REL);
}

static Trace *find(Trace *first, uint64_t hash) {
    for (Trace *trace = first; trace != NULL; trace = trace->next) {
        if (LOAD_RELAXED(trace->hash) == hash && trace_share(trace)) {
            if (LOAD_RELAXED(trace->hash) == hash) {
                return trace;
            }
            trace_leave(trace);
        }
    }
    return NULL;
}

// Returns a record in the bucket that is BEING_WRITTEN, or NULL.
static Trace *claim(Trace **bucket) {
    for (Trace *trace = LOAD_ACQUIRE(*bucket); trace != NULL; trace = trace->next) {
        int64_t none = 0;
        if (LOAD_RELAXED(trace->users) == 0 && COMPARE_AND_SET(trace->users, none, BEING_WRITTEN)) {
            return trace;
        }
    }
    Trace *trace = pool_take(&stack_pool, sizeof *trace);
    if (trace != NULL) {
        trace->users = BEING_WRITTEN;
        PUBLISH(*bucket, trace);
    }
    return trace;
}

OWN_FRAME static Trace *find_by_walking(const JavaCall *java, uintptr_t **return_slot) {
    Walked walked;
    walk_stack(java, &walked, NULL);
    *return_slot = walked.return_slot;
    // The same frames lead to another record where they do not lead back to Java.
    uint64_t hash = hash_more(walked.hash, place_of(walked.return_slot, java));
    Trace **bucket = &buckets[hash >> (64 - BUCKET_BITS)];
    Trace *trace = find(LOAD_ACQUIRE(*bucket), hash);
    if (trace != NULL) {
        return trace;
    }
    trace = claim(bucket);
    if (trace == NULL) {
        trace_share(&no_room);
        return &no_room;
    }
    trace->owner = (NativeFrame){0, 0};
    trace->role = ROLE_LIBRARY;
    trace->depth = 0;
    trace->can_be_recognised = true;
    walk_stack(java, &walked, trace);
    STORE_RELAXED(trace->hash, hash);
    __atomic_add_fetch(&trace->users, 1 - BEING_WRITTEN, __ATOMIC_RELEASE);
    return trace;
}

// Returns 0 if this is the trace's stack. Otherwise it returns a number for the way in which it differs. Each return
// address fixes the size of the next frame, so a word that merely is left over from an earlier call is not looked at.
static uint64_t difference(const Trace *trace, const uintptr_t *anchor, size_t words_in_use) {
    for (uint64_t i = 0; i < trace->depth && trace->can_be_recognised; i++) {
        uintptr_t found = trace->places[i] <= words_in_use ? cpu_return_address(anchor - trace->places[i]) : 0;
        if (found != frame_library(trace->frames[i])->base + trace->frames[i].offset) {
            return hash_more(i, found) | 1;
        }
    }
    return !trace->can_be_recognised;
}

// Many stacks end in one caller. Where this one parts from a hint's, the word that differs leads to the next hint. If
// none fits, *key is where its own belongs.
OWN_FRAME static Trace *recognise(uint64_t *key, const uintptr_t *anchor, size_t words_in_use) {
    for (int tries = 1; tries <= MAX_HINTS; tries++) {
        uint64_t hint = LOAD_ACQUIRE(hints[*key >> (64 - HINT_BITS)]);
        Trace *trace = hint >> 32 == (uint32_t)*key ? pool_record(&stack_pool, (uint32_t)hint) : NULL;
        if (trace == NULL || !trace_share(trace)) {
            break;
        }
        uint64_t differs = difference(trace, anchor, words_in_use);
        if (differs == 0) {
            return trace;
        }
        trace_leave(trace);
        *key = tries < MAX_HINTS ? hash_more(*key, differs) : *key;
    }
    return NULL;
}

Trace *trace_take(const void *caller, const JavaCall *java, uintptr_t **return_slot) {
    uint64_t key;
    uintptr_t *anchor = (uintptr_t *)anchor_of(java);
    size_t words_in_use = ((uintptr_t)anchor - (uintptr_t)&key) / sizeof *anchor;
    if (!range_holds((Range){java->stack.start, (uintptr_t)anchor}, (uintptr_t)&key)) {
        return find_by_walking(java, return_slot);
    }
    key =
        hash_more(hash_more(scatter((uintptr_t)caller), 2 * words_in_use + (java->sp != 0)), LOAD_RELAXED(watch.loads));
    Trace *trace = recognise(&key, anchor, words_in_use);
    if (trace != NULL) {
        *return_slot = java->sp == 0 || trace->return_place == 0 ? NULL : anchor - trace->return_place;
        return trace;
    }
    trace = find_by_walking(java, return_slot);
    if (trace->can_be_recognised) {
        STORE_RELEASE(hints[key >> (64 - HINT_BITS)], key << 32 | pool_index(&stack_pool, trace));
    }
    return trace;
}

uintptr_t *trace_return_slot(const void *caller, const JavaCall *java) {
    uintptr_t *slot;
    trace_leave(trace_take(caller, java, &slot));
    return slot;
}

bool trace_leads_plainly_to(const JavaCall *java) {
    Walked walked;
    walk_stack(java, &walked, NULL);
    return walked.is_plain;
}
