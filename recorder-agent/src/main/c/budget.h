// A guard takes time in proportion to the whole array, however little of it is touched. So each call site has a budget
// of time, past which only some of its gets are guarded. A site is a native caller with the Java frames above it.
#pragma once

#include "guard.h"
#include "jvm.h"

// As guard_new, but also NULL if the current call site has spent its budget. Caller.unguarded counts those.
Guard *guard_within_budget(Caller *caller, const void *elements, size_t bytes, bool shared);
