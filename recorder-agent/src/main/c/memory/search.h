// Finds the blocks that nothing points to. The hooks must have been there from the JVM's start.
#pragma once

#include "watch.h"

// A new block still holds pointers from its last use, which would keep lost blocks, or have them charged to this one.
// Clears those after the first `filled` bytes. A correct program cannot tell, since they have no defined value.
void search_clear_old_pointers(void *block, size_t filled, size_t size);

// Sets the fate of each block that is lost. One that only lost blocks point to is charged to the first of those.
// `swapping` says that some of the process's pages are swapped out. Returns why it could not be done, or NULL.
const char *search_for_lost_blocks(bool swapping);

// Whether a block from this era or a later one is live, and could be found to be lost.
bool search_may_find_any(uint16_t era);
