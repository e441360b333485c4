#define _GNU_SOURCE
#include "regions.h"

#include "hotspot.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ARENA_SIZE = 64 << 20, MOST_GUARD_PAGES = 8, SMALLEST_STACK = 16 << 10, PAGES_AT_ONCE = 4096 };

typedef struct {
    int memory;
    void (*visit)(RegionKind kind, Range range, void *context);
    void *context;
    uintptr_t guard_end;
} Listing;

int memory_open(void) {
    return open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
}

bool memory_read(int memory, uintptr_t address, void *copy, size_t size) {
    return pread(memory, copy, size, (off_t)address) == (ssize_t)size;
}

static void visit_part(const Listing *listing, RegionKind kind, uintptr_t start, uintptr_t end) {
    if (start < end) {
        listing->visit(kind, (Range){start, end}, listing->context);
    }
}

// Each of glibc's arenas but the first is made of aligned pieces. Returns the size of one that starts here, or 0.
static size_t arena_at(int memory, uintptr_t address) {
    struct {
        uintptr_t arena, previous;
        size_t size, writable;
    } header;
    bool fits = memory_read(memory, address, &header, sizeof header) && header.arena > ARENA_SIZE &&
                header.arena % ARENA_SIZE - sizeof header < 64 && header.previous % ARENA_SIZE == 0 &&
                header.size > 0 && header.size <= header.writable && header.writable <= ARENA_SIZE &&
                header.writable % PAGE == 0;
    return fits ? header.writable : 0;
}

// The kernel lists neighbours that are alike as one.
static void split_anonymous(const Listing *listing, uintptr_t start, uintptr_t end) {
    enum { MOST_PIECES = 4096 };
    uintptr_t at = (start + ARENA_SIZE - 1) / ARENA_SIZE * ARENA_SIZE;
    for (int piece = 0; watch.glibc && at < end && piece < MOST_PIECES; at += ARENA_SIZE, piece++) {
        size_t size = arena_at(listing->memory, at);
        if (size > 0) {
            visit_part(listing, REGION_ANONYMOUS, start, at);
            start = at + size < end ? at + size : end;
            visit_part(listing, REGION_ARENA, at, start);
        }
    }
    visit_part(listing, REGION_ANONYMOUS, start, end);
}

static void list_anonymous(const Listing *listing, Range range) {
    Range heap = hotspot_heap();
    if (range.start < heap.end && heap.start < range.end) {
        split_anonymous(listing, range.start, heap.start);
        visit_part(listing, REGION_JAVA_HEAP, range.start > heap.start ? range.start : heap.start,
                   range.end < heap.end ? range.end : heap.end);
        split_anonymous(listing, heap.end, range.end);
    } else if (range.start == listing->guard_end && range.end - range.start >= SMALLEST_STACK &&
               (range.start % ARENA_SIZE != 0 || arena_at(listing->memory, range.start) == 0)) {
        visit_part(listing, REGION_STACK, range.start, range.end);
    } else {
        split_anonymous(listing, range.start, range.end);
    }
}

static void list_region(Range range, const char *access, const char *name, void *context) {
    Listing *listing = context;
    bool anonymous = name[0] == '\n' || name[0] == 0 || strncmp(name, "[anon:", 6) == 0;
    bool reserved = anonymous && strcmp(access, "---p") == 0;
    if (reserved || (anonymous && access[2] == 'x')) {
        visit_part(listing, reserved ? REGION_RESERVED : REGION_CODE, range.start, range.end);
    } else if (strcmp(access, "rw-p") == 0 && anonymous) {
        list_anonymous(listing, range);
    } else if (strncmp(name, "/memfd:java_heap", 16) == 0) {
        visit_part(listing, REGION_SHARED_HEAP, range.start, range.end);
    } else if (strcmp(access, "rw-p") == 0) {
        RegionKind kind = strncmp(name, "[heap]", 6) == 0   ? REGION_ARENA
                          : strncmp(name, "[stack", 6) == 0 ? REGION_STACK
                                                            : REGION_DATA;
        visit_part(listing, kind, range.start, range.end);
    }
    // A stack is known by the guard pages below it.
    listing->guard_end = reserved && range.end - range.start <= MOST_GUARD_PAGES * PAGE ? range.end : 0;
}

static bool read_maps(void (*visit)(Range range, const char *access, const char *name, void *context), void *context) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (maps == NULL) {
        return false;
    }
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, maps) > 0) {
        Range range;
        char access[5];
        int name_at = 0;
        if (sscanf(line, "%" SCNxPTR "-%" SCNxPTR " %4s %*x %*s %*u %n", &range.start, &range.end, access, &name_at) ==
                3 &&
            name_at > 0) {
            visit(range, access, line + name_at, context);
        }
    }
    free(line);
    fclose(maps);
    return true;
}

bool regions_each(int memory, void (*visit)(RegionKind kind, Range range, void *context), void *context) {
    return memory >= 0 && read_maps(list_region, &(Listing){memory, visit, context, 0});
}

static void ask_for_each_page(Range range, void (*visit)(Range run, void *context), void *context) {
    unsigned char resident[PAGES_AT_ONCE];
    for (uintptr_t at = range.start / PAGE * PAGE; at < range.end; at += (size_t)PAGES_AT_ONCE * PAGE) {
        size_t pages = (range.end - at + PAGE - 1) / PAGE;
        pages = pages < PAGES_AT_ONCE ? pages : PAGES_AT_ONCE;
        pages = mincore((void *)at, pages * PAGE, resident) == 0 ? pages : 0;
        for (size_t first = 0, end = 0; first < pages; first = ++end) {
            while (end < pages && (resident[end] & 1) != 0) {
                end++;
            }
            Range run = {at + first * PAGE, at + end * PAGE};
            if (first < end) {
                visit(range_overlap(run, range), context);
            }
        }
    }
}

typedef struct {
    Range range;
    void (*visit)(Range run, void *context);
    void *context;
} Question;

static void ask_if_usable(Range region, const char *access, const char *name UNUSED, void *context) {
    const Question *question = context;
    Range both = range_overlap(region, question->range);
    if (both.start < both.end && access[0] == 'r') {
        ask_for_each_page(both, question->visit, question->context);
    }
}

// A runtime may reserve terabytes, and make a little of them usable.
void regions_each_resident(Range range, void (*visit)(Range run, void *context), void *context) {
    if (range.end - range.start < (size_t)4 << 30 || !read_maps(ask_if_usable, &(Question){range, visit, context})) {
        ask_for_each_page(range, visit, context);
    }
}

static void add_run(Range run, void *bytes) {
    *(int64_t *)bytes += (int64_t)(run.end - run.start);
}

int64_t regions_resident_bytes(Range range) {
    int64_t bytes = 0;
    regions_each_resident(range, add_run, &bytes);
    return bytes;
}
