// An allocator for a thread that has aborted, and may hold the real one's lock for good.
#pragma once

// From now on it serves every thread that is `aborting`. The others keep the real allocator.
void stand_in_for_allocator(void);
