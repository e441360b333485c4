// A library or program as the dynamic linker has laid it out in memory.
#pragma once

#include "watch.h"

#include <link.h>

typedef struct dl_phdr_info Loaded;

// From its first segment to the end of its last.
Range loaded_range(const Loaded *library);

// From its first segment to the end of its code.
Range loaded_code(const Loaded *library);

// Whether one of its segments holds an address. The kernel leaves gaps between those of the program and of the dynamic
// linker, and another library may lie there.
bool loaded_holds(const Loaded *library, uintptr_t address);

// The range of its segment of one type, which may be empty.
Range loaded_segment(const Loaded *library, uint32_t type);

// Finds the library that holds an address. The result is valid only while that library stays loaded.
bool loaded_at(const void *address, Loaded *library);

// The value of an entry in its dynamic section, or 0.
uintptr_t loaded_value(const Loaded *library, int64_t tag);

// The table to which an entry in its dynamic section points, or NULL.
void *loaded_table(const Loaded *library, int64_t tag);

size_t loaded_symbol_count(const Loaded *library);

// Writes a word, even on a read-only page. Returns false if the system forbids that.
bool loaded_store(const Loaded *library, uintptr_t *word, uintptr_t value);
