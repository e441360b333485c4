// Remembers who has lately unmapped memory or freed a large block, for a crash on an address that lay there.
#pragma once

#include "blocks.h"

// These two keep errno.
void gone_note_unmap(Range range, const void *caller);
void gone_note_free(const Block *block, const void *caller);

// Call it once a second.
void gone_tick(void);

// Writes what is known of an address, as GoneMemory.java reads it. Returns false if nothing is.
bool gone_describe(uintptr_t address, char *text, size_t size);
