#include "gone.h"

#include "hotspot.h"
#include "symbols.h"

#include <errno.h>
#include <stdio.h>

enum { RECORDS = 256 };

// Java stacks are slow to take. Without credit, a record has only its native stack.
enum { MOST_CREDIT = 1000, CREDIT_A_SECOND = 100 };

// What `hidden` is while a thread changes a record.
enum { CLAIMED = 1 };

typedef struct {
    uintptr_t hidden;
    size_t size;
    Call *call;
    NativeStack *native_stack;
    uint32_t time;
    bool was_mapping;
} Gone;

static Gone records[RECORDS];
static uint32_t next;
static int64_t credit = MOST_CREDIT;

OWN_FRAME static void note(Range range, bool was_mapping, const void *caller) {
    if (allocating.busy || !LOAD_ACQUIRE(watch.on) || range_holds(watch.jvm, (uintptr_t)caller)) {
        return;
    }
    Gone *record = &records[__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED) % RECORDS];
    if (__atomic_exchange_n(&record->hidden, CLAIMED, __ATOMIC_ACQ_REL) == CLAIMED) {
        return;
    }
    int error = errno;
    bool was_busy = begin_busy();
    call_leave(record->call);
    native_stack_leave(record->native_stack);
    JavaCall java;
    uintptr_t *return_slot;
    hotspot_java_call(&java);
    record->native_stack = native_stack_take(caller, &java, &return_slot);
    bool has_credit = LOAD_RELAXED(credit) > 0 && !java_stacks_are_crowded();
    credit_add(&credit, has_credit ? -1 : 0, MOST_CREDIT);
    record->call = has_credit ? call_join(java.sp, return_slot) : NULL;
    record->size = range.end - range.start;
    record->time = LOAD_RELAXED(watch.seconds);
    record->was_mapping = was_mapping;
    STORE_RELEASE(record->hidden, ~range.start);
    end_busy(was_busy);
    errno = error;
}

void gone_note_unmap(Range range, const void *caller) {
    note(range, true, caller);
}

void gone_note_free(const Block *block, const void *caller) {
    if (block->size >= LARGE_BLOCK) {
        note(block_range(block), false, caller);
    }
}

void gone_tick(void) {
    credit_add(&credit, CREDIT_A_SECOND, MOST_CREDIT);
}

static void describe(const Gone *record, size_t offset, char *text, size_t size) {
    const JavaStack *stack = call_stack(record->call);
    size_t used = (size_t)snprintf(text, size, "%s\t%zu\t%zu\t%u\t%d\n", record->was_mapping ? "unmapped" : "freed",
                                   record->size, offset, LOAD_RELAXED(watch.seconds) - record->time,
                                   record->call != NULL && record->call == allocating.call);
    for (jint i = 0; stack != NULL && i < stack->depth && used < size / 2; i++) {
        used += (size_t)snprintf(text + used, size - used, "%s", java_stack_line(stack, i));
    }
    text[used++] = '\n';
    symbols_describe(record->native_stack, text + used, size - used);
}

// The newest counts. The process is dying, so that record stays claimed.
bool gone_describe(uintptr_t address, char *text, size_t size) {
    for (uint32_t age = 1, newest = LOAD_RELAXED(next); age <= RECORDS; age++) {
        Gone *record = &records[(newest - age) % RECORDS];
        uintptr_t hidden = LOAD_ACQUIRE(record->hidden);
        if (hidden > CLAIMED && address - ~hidden < record->size && COMPARE_AND_SET(record->hidden, hidden, CLAIMED)) {
            describe(record, address - ~hidden, text, size);
            return true;
        }
    }
    return false;
}
