// Tells what a cleaner or a finalizer frees from what the program frees itself.
#pragma once

#include "blocks.h"

// Takes over a block that has just been removed. `caller` is as for native_stack_take. It keeps errno.
void late_note_free(const Block *block, const void *caller);

// The same for the block at an address, which it removes if it is in the table.
void late_forget(const void *address, const void *caller);

// A call has returned, to this stack, or will never return, and then the stack is NULL. Judges what it has freed.
void late_settle(Call *call, const JavaStack *stack);
