// Remembers the blocks that check mode has lately seen freed, and holds the newest back from the allocator. Their bytes
// stay as they were, and a checksum shows whether code has written to them since.
#pragma once

#include "fences.h"

// Returns false if there is no memory for it.
bool quarantine_start(void);

// Returns the current free, for quarantine_add. The two are apart, since a hook has no room for both frames at once.
Step quarantine_step(const Block *block, const void *caller);

// Takes over the step, and the memory of a block that has left the table. `base` is the allocator's address for it, or
// NULL if the memory has gone already. The thread must be `busy`.
void quarantine_add(const Block *block, void *base, Step free);

// Call it for the free of an address that is not in the table. If that has been freed lately, this reports it, and
// makes the first free if it is still held back. The allocator then answers the second as it would have.
void quarantine_report_second_free(uintptr_t address);

// The allocator has given an address out.
void quarantine_forget(uintptr_t address);

// These two look for writes. The thread must be `busy`.
void quarantine_inspect(uintptr_t address, Inspection *inspection);
void quarantine_inspect_all(Inspection *inspection);

// Frees all that is held back, without the pointers in it.
void quarantine_empty(void);

// Call it once a second.
void quarantine_tick(void);

// The bytes that are held back. Small blocks lie in the allocator's arenas, and large ones mostly do not.
int64_t quarantine_bytes(bool of_large_blocks);
