// Unwinding takes microseconds. So the watch notes where on the stack it found each return address, and later
// recognises the same stack by looking at just those words.
#include "traces.h"

#include "pool.h"

#include <string.h>
#include <unwind.h>

enum { KEPT_FRAMES = 32, NOTED_FRAMES = 64, MAX_STEPS = 1024, BUCKET_BITS = 12, MAX_HOPS = 32 };

typedef struct {
    uintptr_t address;
    uintptr_t offset; // from the base, upwards
} Word;

typedef struct Shortcut {
    struct Shortcut *next;
    uint64_t key;
    uintptr_t distance; // from the base to a fixed point further up the stack
    Trace *trace;
    uintptr_t return_offset; // of the slot that leads back to Java, or 0
    uint32_t count;
    Word words[];
} Shortcut;

typedef struct {
    uintptr_t base, java_frame;
    uintptr_t outermost;
    uintptr_t *return_slot; // NULL until the walk has reached Java
    bool irregular;         // a return address is not where calls put it, as in a signal's frame
    uint32_t count;
    Word words[NOTED_FRAMES];
} Walk;

Trace jvm_trace = {.role = ROLE_JVM};
static Trace no_room = {.role = ROLE_LIBRARY};
static Trace *traces[1 << BUCKET_BITS];
static Shortcut *shortcuts[1 << BUCKET_BITS];

static _Unwind_Reason_Code step(struct _Unwind_Context *frame, void *context) {
    Walk *walk = context;
    uintptr_t address = _Unwind_GetIP(frame), pointer = _Unwind_GetCFA(frame);
    uintptr_t *slot = cpu_return_slot(frame);
    bool regular = (uintptr_t)slot > walk->base && (uintptr_t)slot < pointer && cpu_return_address(slot) == address;
    if (walk->java_frame != 0 && pointer == walk->java_frame) {
        walk->return_slot = regular ? slot : NULL;
        return _URC_END_OF_STACK;
    }
    if (address == 0 || walk->count == MAX_STEPS) {
        return _URC_END_OF_STACK;
    }
    if (walk->count > 0 || !range_holds(watch.self, address)) {
        walk->irregular |= !regular;
        if (walk->count < NOTED_FRAMES) {
            walk->words[walk->count] = (Word){address, (uintptr_t)slot - walk->base};
        }
        walk->count++;
        walk->outermost = address;
    }
    return _URC_NO_REASON;
}

static Trace *add_trace(const uintptr_t *addresses, uint32_t depth, uint64_t hash) {
    Trace *trace = pool_take(&stack_pool, sizeof *trace + depth * sizeof(NativeFrame));
    if (trace == NULL) {
        return &no_room;
    }
    const Library *libraries[KEPT_FRAMES] = {0};
    libraries_find(addresses, libraries, depth);
    *trace = (Trace){.hash = hash, .role = ROLE_LIBRARY, .depth = depth};
    for (uint32_t i = depth; i-- > 0;) {
        trace->frames[i] = (NativeFrame){addresses[i], libraries[i]};
        if (libraries[i] != NULL && libraries[i]->role != ROLE_RUNTIME) {
            trace->owner = trace->frames[i];
            trace->role = libraries[i]->role;
        }
    }
    PUBLISH(traces[hash >> (64 - BUCKET_BITS)], trace);
    return trace;
}

static Trace *trace_of(const Walk *walk) {
    uintptr_t addresses[KEPT_FRAMES];
    uint32_t depth = walk->count < KEPT_FRAMES ? walk->count : KEPT_FRAMES;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < depth; i++) {
        hash = hash_more(hash, addresses[i] = walk->words[i].address);
    }
    for (Trace *trace = LOAD_ACQUIRE(traces[hash >> (64 - BUCKET_BITS)]); trace != NULL; trace = trace->next) {
        if (trace->hash == hash) {
            return trace;
        }
    }
    return add_trace(addresses, depth, hash);
}

// Shortcuts only save time, so they leave half the pool to stacks.
static void add_shortcut(const Shortcut *found, const Walk *walk) {
    bool wanted =
        !walk->irregular && walk->count <= NOTED_FRAMES && LOAD_RELAXED(stack_pool.used) < stack_pool.limit / 2;
    Shortcut *shortcut = wanted ? pool_take(&stack_pool, sizeof *found + walk->count * sizeof(Word)) : NULL;
    if (shortcut != NULL) {
        *shortcut = *found;
        shortcut->count = walk->count;
        memcpy(shortcut->words, walk->words, walk->count * sizeof(Word));
        PUBLISH(shortcuts[found->key >> (64 - BUCKET_BITS)], shortcut);
    }
}

// How many of the shortcut's words, from the innermost on, are on this stack.
static uint32_t matching_words(const Shortcut *shortcut, uintptr_t base) {
    uint32_t count = 0;
    while (count < shortcut->count && cpu_return_address((const uintptr_t *)(base + shortcut->words[count].offset)) ==
                                          shortcut->words[count].address) {
        count++;
    }
    return count;
}

// Many stacks end in one caller. Where a stack parts from a shortcut, the word that differs leads to the next one to
// try. If none fits, *key is where this stack's own belongs, or 0.
static const Shortcut *find_shortcut(uint64_t *key, uintptr_t distance, uintptr_t base) {
    for (int hops = 0; hops < MAX_HOPS; hops++) {
        const Shortcut *known = LOAD_ACQUIRE(shortcuts[*key >> (64 - BUCKET_BITS)]);
        while (known != NULL && (known->key != *key || known->distance != distance)) {
            known = known->next;
        }
        uint32_t matched = known == NULL ? 0 : matching_words(known, base);
        if (known == NULL || matched == known->count) {
            return known;
        }
        *key = hash_more(hash_more(*key, matched),
                         cpu_return_address((const uintptr_t *)(base + known->words[matched].offset)));
    }
    *key = 0;
    return NULL;
}

__attribute__((noinline)) Trace *trace_take(uintptr_t caller, uintptr_t java_frame, uintptr_t **return_slot) {
    uintptr_t base = (uintptr_t)__builtin_frame_address(0);
    // A thread's descriptor lies at the top of its stack. With the same distance, no noted word is beyond the top.
    uintptr_t distance = java_frame != 0 ? java_frame - base : ((uintptr_t)pthread_self() - base) | 1;
    uint64_t key = hash_more(scatter(caller), distance);
    const Shortcut *known = find_shortcut(&key, distance, base);
    if (known != NULL) {
        *return_slot = known->return_offset == 0 ? NULL : (uintptr_t *)(base + known->return_offset);
        return known->trace;
    }

    Walk walk = {.base = base, .java_frame = java_frame};
    _Unwind_Backtrace(step, &walk);
    Trace *trace = trace_of(&walk);
    *return_slot = range_holds(watch.jvm, walk.outermost) ? NULL : walk.return_slot;
    if (key != 0) {
        add_shortcut(
            &(Shortcut){NULL, key, distance, trace, *return_slot == NULL ? 0 : (uintptr_t)*return_slot - base, 0},
            &walk);
    }
    return trace;
}
