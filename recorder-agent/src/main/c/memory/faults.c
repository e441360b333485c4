#include "faults.h"

#include "hotspot.h"
#include "pool.h"
#include "visits.h"

// Java looks once a second. A program with many faults has been warned, and is not held up for each.
enum { PATIENCE_MILLIS = 5000, MOST_WAITS = 16 };

static MemoryFault *faults;
static int64_t fault_count;

JavaStack *faults_java_stack(void) {
    JavaCall java;
    hotspot_java_call(&java);
    return java.sp != 0 && native_stack_leads_plainly_to(&java) ? java_stack_take(hotspot_env()) : NULL;
}

// A call that is still under way has no stack of its own yet.
static Stacks stacks_of(Step step, const JavaStack *now) {
    return (Stacks){step.call == NULL           ? NULL
                    : step.call == visit_call() ? now
                                                : call_stack(step.call),
                    step.native_stack};
}

static bool are_same(Stacks one, Stacks other) {
    return one.java == other.java && one.native == other.native;
}

static MemoryFault *find(const MemoryFault *wanted) {
    MemoryFault *known = LOAD_ACQUIRE(faults);
    while (known != NULL && !(known->problem == wanted->problem && known->moment == wanted->moment &&
                              are_same(known->culprit, wanted->culprit) &&
                              (wanted->moment < AT_A_LATER_FREE || are_same(known->allocated, wanted->allocated)))) {
        known = known->next;
    }
    return known;
}

static void keep(Stacks stacks) {
    java_stack_share((JavaStack *)stacks.java);
    if (stacks.native != NULL) {
        native_stack_share((NativeStack *)stacks.native);
    }
}

static void add(const MemoryFault *fault) {
    MemoryFault *record = pool_take(&stack_pool, sizeof *record);
    if (record == NULL) {
        STORE_RELAXED(watch.overflowed, true);
        return;
    }
    *record = *fault;
    keep(record->culprit);
    keep(record->allocated);
    keep(record->freed);
    PUBLISH(faults, record);
    bool waits = fault->moment != LATER && __atomic_add_fetch(&fault_count, 1, __ATOMIC_RELAXED) <= MOST_WAITS;
    for (int waited = 0; waits && waited < PATIENCE_MILLIS && !LOAD_ACQUIRE(record->recorded); waited++) {
        os_sleep_micros(1000);
    }
}

OWN_FRAME void faults_report(const Evidence *evidence, Moment moment) {
    bool is_in_free = moment == AT_CULPRITS_FREE || moment == AT_A_LATER_FREE;
    JavaStack *stack = is_in_free                     ? faults_java_stack()
                       : moment == AT_CULPRITS_RETURN ? java_stack_take(hotspot_env())
                                                      : NULL;
    JavaCall java;
    uintptr_t *return_slot;
    hotspot_java_call(&java);
    NativeStack *of_free = is_in_free ? native_stack_take(NULL, &java, &return_slot) : NULL;
    Stacks now = {stack, moment == AT_CULPRITS_RETURN ? visit_function() : of_free};
    MemoryFault fault = {.problem = evidence->problem,
                         .moment = moment,
                         .culprit = moment < AT_A_LATER_FREE ? now : (Stacks){NULL, NULL},
                         .allocated = stacks_of(evidence->allocated, stack),
                         .freed = moment == AT_A_LATER_FREE ? now : stacks_of(evidence->freed, stack),
                         .size = evidence->size,
                         .distance = evidence->distance,
                         .count = 1};
    MemoryFault *known = find(&fault);
    if (known != NULL) {
        __atomic_add_fetch(&known->count, 1, __ATOMIC_RELAXED);
    } else {
        add(&fault);
    }
    java_stack_leave(stack);
    native_stack_leave(of_free);
}

MemoryFault *faults_first(void) {
    return LOAD_ACQUIRE(faults);
}
