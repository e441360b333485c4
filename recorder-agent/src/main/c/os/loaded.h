// A library or program as Linux's dynamic linker has laid it out in memory. Nothing here takes a lock.
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SMALLEST_PAGE = 4096 };

typedef struct {
    uintptr_t start, end;
} Range;

static inline bool range_holds(Range range, uintptr_t address) {
    return address - range.start < range.end - range.start;
}

// Its start is not below its end if they have nothing in common.
static inline Range range_overlap(Range one, Range other) {
    return (Range){one.start > other.start ? one.start : other.start, one.end < other.end ? one.end : other.end};
}

// Asks the kernel, once for each page. It may change errno.
bool range_is_readable(Range range);

typedef struct {
    uintptr_t base;
    const char *path; // empty for the program itself
    const ElfW(Phdr) * segments;
    size_t segment_count;
} Loaded;

// Finds the library whose code holds an address. The result is valid only while that library stays loaded. It may
// change errno.
bool loaded_at(uintptr_t address, Loaded *library);

struct dl_phdr_info;
Loaded loaded_from(const struct dl_phdr_info *listed);

// From its first segment to the end of its last.
Range loaded_range(const Loaded *library);

// From its first segment to the end of its code.
Range loaded_code(const Loaded *library);

Range loaded_range_of(const Loaded *library, const ElfW(Phdr) * segment);

// The segment that holds an address, or NULL. The kernel leaves gaps between the segments of the program and of the
// dynamic linker, and another library may lie there.
const ElfW(Phdr) * loaded_holder(const Loaded *library, uintptr_t address);

// The range of its segment of one type, which may be empty.
Range loaded_segment(const Loaded *library, uint32_t type);

// The value of an entry in its dynamic section, or 0.
uintptr_t loaded_value(const Loaded *library, int64_t tag);

// The table to which an entry in its dynamic section points, or NULL.
void *loaded_table(const Loaded *library, int64_t tag);

size_t loaded_symbol_count(const Loaded *library);

// The code of a function that it exports, or nothing.
Range loaded_function(const Loaded *library, const char *name);
