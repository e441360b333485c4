// The process's address space, as the kernel lists it.
//
// /proc/self/smaps and mallinfo would tell more. But the first blocks every mmap while it walks a large heap, and the
// second locks the allocator and crashes on a damaged free list that the program itself might never have touched.
#pragma once

#include "watch.h"

typedef enum {
    REGION_JAVA_HEAP,
    REGION_SHARED_HEAP, // ZGC's, once for each view that it has of it
    REGION_STACK,
    REGION_ARENA,     // where glibc's malloc keeps its smaller blocks, live and free
    REGION_ANONYMOUS, // any other that can be written
    REGION_DATA,      // a private copy of a file that can be written, such as a library's variables
    REGION_RESERVED,
    REGION_CODE,
    REGION_KINDS,
} RegionKind;

// Returns a file descriptor for memory_read, or -1.
int memory_open(void);

// Reads the process's own memory through the kernel, so that a page that has gone is an error and not a crash.
bool memory_read(int memory, uintptr_t address, void *copy, size_t size);

// Returns false if the list cannot be read.
bool regions_each(int memory, void (*visit)(RegionKind kind, Range range, void *context), void *context);

// Visits the runs of pages in a range that are in physical memory.
void regions_each_resident(Range range, void (*visit)(Range run, void *context), void *context);

int64_t regions_resident_bytes(Range range);
