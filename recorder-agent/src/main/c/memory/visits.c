#define _GNU_SOURCE

#include "visits.h"

#include "../hooks.h"
#include "hotspot.h"
#include "pool.h"
#include "quarantine.h"
#include "thunks.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MOST_NOTED = 8, STACK_ARGUMENTS = 4, PLACE_BITS = 14, LONGEST_NAP_NANOS = 1000000 };

// A call can reach any block. To inspect them all takes long, so that has a budget, in about nanoseconds. Its second
// half is kept for the first calls from each place. The sweeps between calls have a budget of their own.
enum { MOST_CREDIT = 300000000, CREDIT_A_SECOND = 40000000, CREDIT_AN_ERA = 5000000, FIRST_OF_A_PLACE = 4 };
enum { SWEEP_CREDIT_A_SECOND = 10000000, NANOS_A_SWEEP = 50000, POOL_BYTES_A_NANO = 32 };

// The hidden addresses of the last few blocks of some sort.
typedef struct {
    uintptr_t hidden[MOST_NOTED];
    uint32_t count;
} Noted;

// How often the thread has blocked, by some time.
typedef struct {
    int64_t sleeps, nanos;
} Rest;

typedef struct Visit {
    Noted given, made; // what it was passed, and what it has allocated or freed
    uint64_t traffic;  // as it began
    Rest rest;         // if it is close
    bool is_outermost;
    bool is_close;    // every block was whole as it began
    bool is_doubtful; // it has met damage that may be another call's
} Visit;

// The low half counts the threads that are in a visit, and the high half all that ever began one.
static _Alignas(64) uint64_t traffic;
#define ONE_MORE_THREAD (UINT64_C(1) << 32 | 1)

static Spares spares = {.pool = &block_pool, .size = sizeof(Visit)};
static uint8_t calls_by_place[1 << PLACE_BITS];

// How many visits have been given a block with each hash.
static uint16_t takers[1 << PLACE_BITS];

static int64_t credit = MOST_CREDIT;

static Call *call_of_frame(uintptr_t java_frame) {
    return allocating.call != NULL && allocating.call->java_frame == java_frame ? allocating.call : NULL;
}

OWN_FRAME Call *visit_call(void) {
    JavaCall java;
    hotspot_java_call(&java);
    return call_of_frame(java.sp);
}

static void note(Noted *noted, uintptr_t address) {
    noted->hidden[noted->count++ % MOST_NOTED] = ~address;
}

static bool has(const Noted *noted, uintptr_t hidden) {
    for (uint32_t i = 0; i < noted->count && i < MOST_NOTED; i++) {
        if (noted->hidden[i] == hidden) {
            return true;
        }
    }
    return false;
}

// Java code that a visit has called back may allocate too, and the visit may have been given that.
void visit_note(uintptr_t address) {
    Visit *visit = allocating.call == NULL ? NULL : allocating.call->visit;
    if (visit != NULL && !has(&visit->made, ~address)) {
        note(&visit->made, address);
    }
}

static void inspect(uintptr_t address, Inspection *inspection) {
    fences_inspect(address, inspection);
    quarantine_inspect(address, inspection);
}

static void inspect_block(const Block *block, void *inspection) {
    if (block->fence.marks != 0) {
        fences_inspect(~block->hidden, inspection);
    }
}

// Returns what it has cost.
static int64_t inspect_all(Inspection *inspection) {
    inspection->is_quick = false;
    blocks_each(inspect_block, inspection);
    quarantine_inspect_all(inspection);
    return inspection->work + NANOS_A_SWEEP + LOAD_RELAXED(block_pool.used) / POOL_BYTES_A_NANO;
}

static bool is_alone(const Visit *visit) {
    return (uint32_t)visit->traffic == 1 && LOAD_RELAXED(traffic) == visit->traffic;
}

OWN_FRAME static Rest rest_so_far(void) {
    struct rusage usage;
    struct timespec time;
    syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
    return (Rest){usage.ru_nvcsw, time.tv_sec * INT64_C(1000000000) + time.tv_nsec};
}

// Whether damage to any block is this call's. While a call waits, a native thread may be at work.
static bool answers_for_all(const Visit *visit) {
    if (!visit->is_close || !is_alone(visit)) {
        return false;
    }
    Rest now = rest_so_far();
    return now.sleeps == visit->rest.sleeps || now.nanos - visit->rest.nanos < LONGEST_NAP_NANOS;
}

static uint16_t *takers_of(uintptr_t hidden) {
    return &takers[scatter(hidden) >> (64 - PLACE_BITS)];
}

// Whether no call on another thread has been given the block too.
static bool has_to_itself(const Visit *visit, uintptr_t hidden) {
    return (uint32_t)LOAD_RELAXED(traffic) == 1 || LOAD_RELAXED(*takers_of(hidden)) == 1 || !has(&visit->given, hidden);
}

// Damage that is there already is left for any other call that is under way, and may have done it.
static Inspection earlier_damage(const Visit *visit) {
    return (Inspection){
        .dealing = visit->is_outermost && is_alone(visit) ? REPORT : ONLY_LOOK, .moment = LATER, .is_quick = true};
}

// Any word may be passed here.
static void give(Visit *visit, uintptr_t word) {
    const Range addresses = {UINT64_C(1) << 16, UINT64_C(1) << 48};
    Block block;
    if (word % 16 == 0 && range_holds(addresses, word) && !has(&visit->given, ~word)) {
        Inspection inspection = earlier_damage(visit);
        quarantine_inspect(word, &inspection);
        if (blocks_find(word, &block, false)) {
            fences_inspect(word, &inspection);
        }
        visit->is_doubtful |= inspection.has_found && inspection.dealing == ONLY_LOOK;
        if (inspection.work > 0) {
            if (visit->given.count >= MOST_NOTED) {
                __atomic_sub_fetch(takers_of(visit->given.hidden[visit->given.count % MOST_NOTED]), 1,
                                   __ATOMIC_RELAXED);
            }
            __atomic_add_fetch(takers_of(~word), 1, __ATOMIC_RELAXED);
            note(&visit->given, word);
        }
    }
}

static void give_buffer(const void *address) {
    Call *call = allocating.busy || !LOAD_ACQUIRE(watch.on) ? NULL : visit_call();
    if (call != NULL && call->visit != NULL) {
        int error = errno;
        bool was_busy = begin_busy();
        give(call->visit, (uintptr_t)address);
        end_busy(was_busy);
        errno = error;
    }
}

// The depth of the stack tells most of a function's callers apart.
static bool may_look_closely(uint32_t index, const JavaCall *java) {
    uint8_t *calls = &calls_by_place[hash_more(scatter(index), java->stack.end - java->sp) >> (64 - PLACE_BITS)];
    bool is_early = LOAD_RELAXED(*calls) < FIRST_OF_A_PLACE;
    if (is_early) {
        STORE_RELAXED(*calls, LOAD_RELAXED(*calls) + 1);
    }
    return LOAD_RELAXED(credit) > (is_early ? 0 : MOST_CREDIT / 2);
}

static void begin(Call *call, uint32_t index, const uintptr_t *registers, const JavaCall *java) {
    Visit *visit = spares_take(&spares);
    if (visit == NULL) {
        return;
    }
    bool is_outermost = allocating.visits++ == 0;
    visit->given.count = visit->made.count = 0;
    visit->is_outermost = is_outermost;
    visit->is_doubtful = false;
    visit->traffic =
        is_outermost ? __atomic_add_fetch(&traffic, ONE_MORE_THREAD, __ATOMIC_RELAXED) : LOAD_RELAXED(traffic);
    visit->is_close = is_alone(visit) && may_look_closely(index, java);
    call->visit = visit;
    call->thunk = &thunks[index];
    thunk_count_call(call->thunk);
    if (visit->is_close) {
        Inspection inspection = earlier_damage(visit);
        credit_add(&credit, -inspect_all(&inspection), MOST_CREDIT);
        visit->is_doubtful = inspection.has_found && inspection.dealing == ONLY_LOOK;
        visit->rest = rest_so_far();
    }
    for (int i = 0; i < ARGUMENT_REGISTERS + STACK_ARGUMENTS; i++) {
        uintptr_t word = i < ARGUMENT_REGISTERS ? registers[i] : ((const uintptr_t *)java->sp)[i - ARGUMENT_REGISTERS];
        if (!range_holds(java->stack, word)) {
            give(visit, word);
        }
    }
}

__attribute__((used)) uintptr_t thunk_entered(uint32_t index, const uintptr_t *registers, uintptr_t *return_slot,
                                              uintptr_t stack_pointer) {
    if (!allocating.busy && LOAD_ACQUIRE(watch.on)) {
        int error = errno;
        bool was_busy = begin_busy();
        JavaCall java;
        hotspot_java_call(&java);
        // Another agent's wrapper may stand between Java and the thunk.
        Call *call = java.sp == stack_pointer ? call_join(java.sp, return_slot) : NULL;
        if (call != NULL && call->visit == NULL) {
            begin(call, index, registers, &java);
        }
        call_leave(call);
        end_busy(was_busy);
        errno = error;
    }
    return thunks[index].function;
}

static void inspect_noted(const Visit *visit, const Noted *noted, Inspection *inspection) {
    for (uint32_t i = 0; i < noted->count && i < MOST_NOTED; i++) {
        inspection->moment = has_to_itself(visit, noted->hidden[i]) ? AT_CULPRITS_RETURN : LATER;
        inspect(~noted->hidden[i], inspection);
    }
}

void visit_inspect(const Visit *visit) {
    if (visit->is_doubtful) {
        return;
    }
    bool answers = answers_for_all(visit);
    Inspection inspection = {.dealing = REPORT, .is_quick = true};
    inspect_noted(visit, &visit->given, &inspection);
    inspect_noted(visit, &visit->made, &inspection);
    if (answers || inspection.dealing == PASS_OVER) {
        inspection.moment = AT_CULPRITS_RETURN;
        credit_add(&credit, -inspect_all(&inspection), MOST_CREDIT);
    }
}

void visit_end(Visit *visit) {
    for (uint32_t i = 0; i < visit->given.count && i < MOST_NOTED; i++) {
        __atomic_sub_fetch(takers_of(visit->given.hidden[i]), 1, __ATOMIC_RELAXED);
    }
    if (visit->is_outermost) {
        __atomic_sub_fetch(&traffic, 1, __ATOMIC_RELAXED);
    }
    allocating.visits--;
    spares_give(&spares, visit);
}

bool visit_answers_for(const Block *block) {
    const Call *call = visit_call();
    const Visit *visit = call == NULL ? NULL : call->visit;
    return call != NULL && (block->call == call || (visit != NULL && !visit->is_doubtful &&
                                                    (has(&visit->given, block->hidden) || answers_for_all(visit))));
}

const Library *visit_library(void) {
    const Call *call = visit_call();
    return call == NULL || call->thunk == NULL ? NULL : frame_library(call->thunk->frame);
}

NativeStack *visit_function(void) {
    return visit_library() == NULL ? NULL : thunk_as_stack(allocating.call->thunk);
}

// Damage that a call under way may have done is left until the next sweep, so that the call can still be named.
void visits_sweep(bool now) {
    static int64_t debt;
    static bool has_waited;
    if (now) {
        inspect_all(&(Inspection){.dealing = REPORT, .moment = LATER});
        return;
    }
    credit_add(&credit, CREDIT_A_SECOND, MOST_CREDIT);
    debt -= SWEEP_CREDIT_A_SECOND;
    if (debt <= 0) {
        Inspection inspection = {.dealing = has_waited ? REPORT : ONLY_LOOK, .moment = LATER};
        debt = inspect_all(&inspection);
        has_waited = inspection.has_found && !has_waited;
    }
}

bool visits_have_begun(void) {
    static uint32_t known;
    uint32_t begun = (uint32_t)(LOAD_RELAXED(traffic) >> 32);
    return __atomic_exchange_n(&known, begun, __ATOMIC_RELAXED) != begun;
}

uint16_t visits_begin_era(void) {
    for (size_t i = 0; i < sizeof calls_by_place; i++) {
        STORE_RELAXED(calls_by_place[i], 0);
    }
    credit_add(&credit, CREDIT_AN_ERA, MOST_CREDIT);
    uint16_t era = __atomic_add_fetch(&watch.era, 1, __ATOMIC_RELAXED);
    return era != 0 ? era : __atomic_add_fetch(&watch.era, 1, __ATOMIC_RELAXED);
}

bool visits_start(void) {
    calls_tell_of_buffers(give_buffer);
    return hotspot_has_frames() && cpu_can_divert_returns() && thunks_start();
}
