// Only the Java stack of the free can tell, and a hook may not take that. So on a thread that is named like a cleaner,
// the block waits until the native call returns.
#define _GNU_SOURCE
#include "late.h"

#include "hotspot.h"
#include "pool.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// A smaller block is not worth a stack, unless it stands for many.
enum { LEAST_BYTES = 1024 };

typedef struct Freed {
    struct Freed *next;
    Block block;
} Freed;

static Spares spares = {.pool = &block_pool, .size = sizeof(Freed)};

// The kernel keeps 15 letters of a thread's name.
static bool is_named_like_a_cleaner(void) {
    char name[16] = "";
    syscall(SYS_prctl, PR_GET_NAME, name);
    for (const char *rest = name; *rest != 0; rest++) {
        if (strncmp(rest, "Cleaner", 7) == 0 || strncmp(rest + 1, "inal", 4) == 0 || strncmp(rest, "Dealloc", 7) == 0) {
            return true;
        }
    }
    return false;
}

OWN_FRAME static bool keep_until_return(const Block *block, const void *caller) {
    int error = errno;
    bool was_busy = begin_busy();
    if (allocating.may_clean == 0) {
        allocating.may_clean = is_named_like_a_cleaner() ? 1 : -1;
    }
    JavaCall java;
    hotspot_java_call(&java);
    Call *call =
        allocating.may_clean > 0 && java.sp != 0 ? call_join(java.sp, native_stack_return_slot(caller, &java)) : NULL;
    Freed *freed = call == NULL ? NULL : spares_take(&spares);
    if (freed != NULL) {
        freed->block = *block;
        freed->next = call->freed;
        call->freed = freed;
    }
    call_leave(call);
    end_busy(was_busy);
    errno = error;
    return freed != NULL;
}

void late_note_free(const Block *block, const void *caller) {
    const JavaStack *made = allocating.may_clean < 0 || allocating.busy ? NULL : call_stack(block->call);
    bool may_count = made != NULL && !made->in_direct_buffer && !is_mapping(block->sort) &&
                     (!is_memory(block->sort) || block->weight / UNIT_WEIGHT * block->size >= LEAST_BYTES);
    if (!may_count || !keep_until_return(block, caller)) {
        block_leave(block);
    }
}

OWN_FRAME void late_forget(const void *address, const void *caller) {
    Block removed;
    if (blocks_remove(address, &removed)) {
        late_note_free(&removed, caller);
    }
}

// All that is freed between two collections has waited for the first at once.
static void add_late(Block *block) {
    JavaStack *made = call_stack(block->call);
    uint32_t collection = hotspot_collections();
    int64_t bytes = block_weighed_bytes(block) +
                    (LOAD_RELAXED(made->collection) == collection ? LOAD_RELAXED(made->late_bytes) : 0);
    STORE_RELAXED(made->collection, collection);
    STORE_RELAXED(made->late_bytes, bytes);
    if (bytes > LOAD_RELAXED(made->most_late_bytes)) {
        STORE_RELAXED(made->most_late_bytes, bytes);
    }
    blocks_add_late(block);
}

void late_settle(Call *call, const JavaStack *stack) {
    for (Freed *freed; (freed = call->freed) != NULL; spares_give(&spares, freed)) {
        call->freed = freed->next;
        // Memory that only the collector can free is never late.
        bool is_late =
            stack != NULL && stack->in_cleaner &&
            (!is_memory(freed->block.sort) || stack->can_release || call_stack(freed->block.call)->releasable);
        is_late ? add_late(&freed->block) : block_leave(&freed->block);
    }
}
