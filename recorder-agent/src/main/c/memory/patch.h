// Changes a loaded library, read-only pages included. Only one thread at a time may.
#pragma once

#include "watch.h"

// Each returns false if the system forbids the change. Other threads see a word or a distance change as a whole.
bool patch_word(const Loaded *library, uintptr_t *word, uintptr_t value);
bool patch_distance(const Loaded *library, uintptr_t place, int32_t distance);

// These two add to the library, in the unused rest of a segment's last page. They return the address, or 0.
uintptr_t patch_add_word(const Loaded *library, uintptr_t value);
uintptr_t patch_add_entrance(const Loaded *library, const Entrance *entrance);
