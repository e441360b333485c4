// Looks at the reference that a release names, which may be stale: a local one from an earlier call, or a deleted one.
// HotSpot often survives that, so nothing here follows a reference before it is known to be good.
#pragma once

#include "jvm.h"

typedef enum { SAME_OBJECT, ANOTHER_OBJECT, STALE } Match;

// Whether `reference` names what a hold was taken from.
Match reference_match(JNIEnv *env, const Hold *hold, jobject reference);

// Whether `reference` names the array that is held critical at `elements`.
Match reference_match_critical(JNIEnv *env, jobject reference, const void *elements);
