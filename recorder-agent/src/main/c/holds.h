// The table of pointers and references that native code has taken from the JVM and not yet given back.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a hold was taken. The first eight are Get<Type>ArrayElements. Elements.java has the same order.
typedef enum {
    HOLD_BOOLEAN,
    HOLD_BYTE,
    HOLD_CHAR,
    HOLD_SHORT,
    HOLD_INT,
    HOLD_LONG,
    HOLD_FLOAT,
    HOLD_DOUBLE,
    HOLD_CHARS,
    HOLD_UTF_CHARS,
    HOLD_GLOBAL_REF,
    HOLD_WEAK_REF,
    HOLD_CRITICAL_ARRAY,
    HOLD_CRITICAL_STRING,
} HoldType;

// What the ledger counts a hold as. Pins.java has the same order.
typedef enum { KIND_ELEMENTS, KIND_CHARS, KIND_GLOBAL_REF, KIND_WEAK_REF, KIND_CRITICAL, HOLD_KINDS } HoldKind;

static inline HoldKind kind_of(HoldType hold_type) {
    return hold_type <= HOLD_DOUBLE       ? KIND_ELEMENTS
           : hold_type <= HOLD_UTF_CHARS  ? KIND_CHARS
           : hold_type == HOLD_GLOBAL_REF ? KIND_GLOBAL_REF
           : hold_type == HOLD_WEAK_REF   ? KIND_WEAK_REF
                                          : KIND_CRITICAL;
}

typedef struct Hold {
    struct Hold *next;
    const void *pointer; // what native code was given
    void *real;          // what the JVM gave, which differs if there is a guard
    // What the release must name, or NULL if that is not checked: a weak reference of our own or, for a critical array,
    // the reference that was passed, which is compared and never followed.
    void *object;
    struct Guard *guard;
    struct Thread *owner;
    int64_t since;

    int32_t site;
    uint8_t hold_type;
    uint8_t shift; // it stands for 2^shift holds
} Hold;

enum { HOLD_BUCKET_BITS = 16 };

extern Hold *hold_buckets[1 << HOLD_BUCKET_BITS];

static inline size_t hold_bucket(const void *pointer) {
    return (uint64_t)(uintptr_t)pointer * 0x9E3779B97F4A7C15u >> (64 - HOLD_BUCKET_BITS);
}

// False means that the pointer is surely not in the table. It takes no lock and writes nothing.
static inline bool holds_may_have(const void *pointer) {
    return __atomic_load_n(&hold_buckets[hold_bucket(pointer)], __ATOMIC_RELAXED) != NULL;
}

void holds_set_limit(int64_t bytes);

// Returns a hold to fill in, or NULL if the table is at its limit.
Hold *hold_new(void);
void hold_free(Hold *hold);

// Whether hold_new has ever refused, so that a pointer may be held without being in the table.
bool holds_overflowed(void);

void holds_add(Hold *hold);

// Takes a pointer's hold out of the table. Of several it prefers the newest of this owner. NULL if there is none.
// With `only_own`, it leaves alone the holds that other threads own.
Hold *holds_take(const void *pointer, const struct Thread *owner, bool only_own);

// Takes this very hold out of the table, and returns whether it was there.
bool holds_remove(Hold *hold);

int64_t holds_live(HoldKind kind);

// Calls `visit`, under a lock, for each hold of a kind.
void holds_each(HoldKind kind, void (*visit)(const Hold *, void *), void *context);
