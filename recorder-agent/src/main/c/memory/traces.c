// A hook has no room for a list of frames. So one walk works out the stack's hash, and only a stack that is new is
// walked again, into its record.
#include "traces.h"

#include "hotspot.h"
#include "pool.h"
#include "unwind.h"

enum { MAX_STEPS = 1024, BUCKET_BITS = 13 };

// What `users` is while a record is written.
#define BEING_WRITTEN (INT64_MIN / 2)

Trace jvm_trace = {.role = ROLE_JVM};
static Trace no_room = {.role = ROLE_LIBRARY};

// A record never leaves its bucket, so no thread can lose its way in one.
static Trace *buckets[1 << BUCKET_BITS];

const Library *frame_library(NativeFrame frame) {
    return pool_record(&stack_pool, frame.library);
}

typedef struct {
    uint64_t hash;
    uintptr_t *return_slot;
    bool is_plain;
} Walked;

static void add_frame(Trace *trace, NativeFrame frame) {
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
                add_frame(trace, frame);
            }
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

Trace *trace_take(const JavaCall *java, uintptr_t **return_slot) {
    Walked walked;
    walk_stack(java, &walked, NULL);
    *return_slot = walked.return_slot;
    Trace **bucket = &buckets[walked.hash >> (64 - BUCKET_BITS)];
    Trace *trace = find(LOAD_ACQUIRE(*bucket), walked.hash);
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
    walk_stack(java, &walked, trace);
    STORE_RELAXED(trace->hash, walked.hash);
    __atomic_add_fetch(&trace->users, 1 - BEING_WRITTEN, __ATOMIC_RELEASE);
    return trace;
}

uintptr_t *trace_return_slot(const JavaCall *java) {
    Walked walked;
    walk_stack(java, &walked, NULL);
    return walked.return_slot;
}

bool trace_leads_plainly_to(const JavaCall *java) {
    Walked walked;
    walk_stack(java, &walked, NULL);
    return walked.is_plain;
}
