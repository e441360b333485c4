// Finds the native call in which a block was damaged. In check mode each native method and each downcall is entered
// through a thunk, and the blocks that it may have reached are inspected as it begins and as it returns.
#pragma once

#include "blocks.h"

// Has the native methods that are bound from now on entered through thunks. Returns false if it cannot.
bool visits_start(void);

// The call is returning. The thread must be `busy`.
void visit_inspect(const struct Visit *visit);

// It has returned, or has been left by a longjmp.
void visit_end(struct Visit *visit);

// The current call has allocated or freed a block.
void visit_note(uintptr_t address);

// Whether new damage to a block can only be the current call's.
bool visit_answers_for(const Block *block);

// The call from Java whose native code the current thread is running, if its return has been diverted.
Call *visit_call(void);

// The function that it has called, as a stack of one frame, and its library. Either may be NULL.
NativeStack *visit_function(void);
const Library *visit_library(void);

// Inspects every block. Unless `now` is set, it may leave that for later. Call it once a second.
void visits_sweep(bool now);

// Whether a native call has begun since this was last asked.
bool visits_have_begun(void);

// Returns the new era, which is never 0.
uint16_t visits_begin_era(void);
