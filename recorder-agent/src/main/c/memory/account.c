#include "account.h"

#include "blocks.h"
#include "hotspot.h"
#include "pool.h"
#include "quarantine.h"
#include "regions.h"

#include <unistd.h>

enum { MAX_JVM_REGIONS = 256 };

static Range jvm_regions[MAX_JVM_REGIONS];
static size_t jvm_region_count;
static int64_t arenas_at_start;

static void add_region(RegionKind kind, Range range, void *context) {
    Account *account = context;
    int64_t *part = kind == REGION_JAVA_HEAP || kind == REGION_SHARED_HEAP ? &account->java_heap
                    : kind == REGION_STACK                                 ? &account->stacks
                    : kind == REGION_ARENA                                 ? &account->arenas
                                                                           : NULL;
    if (part != NULL) {
        *part += regions_resident_bytes(range);
    }
    for (size_t i = 0; i < jvm_region_count && (kind == REGION_ANONYMOUS || kind == REGION_CODE); i++) {
        Range both = range_overlap(range, jvm_regions[i]);
        if (both.start < both.end) {
            account->jvm_regions += regions_resident_bytes(both);
        }
    }
}

// After an attach, nothing tells the JVM's regions from those of libraries.
static void note_region(RegionKind kind, Range range, void *context UNUSED) {
    if (kind == REGION_ARENA) {
        arenas_at_start += regions_resident_bytes(range);
    } else if (!settings.attached && (kind == REGION_ANONYMOUS || kind == REGION_RESERVED || kind == REGION_CODE)) {
        if (jvm_region_count > 0 && jvm_regions[jvm_region_count - 1].end == range.start) {
            jvm_regions[jvm_region_count - 1].end = range.end;
        } else if (jvm_region_count < MAX_JVM_REGIONS) {
            jvm_regions[jvm_region_count++] = range;
        }
    }
}

static bool list_regions(void (*visit)(RegionKind, Range, void *), void *context) {
    int memory = memory_open();
    bool listed = regions_each(memory, visit, context);
    if (memory >= 0) {
        close(memory);
    }
    return listed;
}

void account_start(void) {
    list_regions(note_region, NULL);
}

bool account_read(Account *account) {
    // Without an attach, the pools are among the regions that were reserved before the application began.
    int64_t records = LOAD_RELAXED(block_pool.used) + LOAD_RELAXED(stack_pool.used);
    *account = (Account){
        .arenas_at_start = arenas_at_start, .freed = blocks_freed_bytes(), .records = settings.attached ? records : 0};
    bool is_known = list_regions(add_region, account) && account->java_heap > 0;
    // Fences and the quarantine take the allocator's memory, and are the watch's own.
    int64_t in_arenas = blocks_fence_bytes() + quarantine_bytes(false);
    in_arenas = in_arenas < account->arenas ? in_arenas : account->arenas;
    account->arenas -= in_arenas;
    account->records += in_arenas + quarantine_bytes(true);
    return is_known;
}
