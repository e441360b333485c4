// Finds the blocks that nothing points to. It needs every block to be recorded, from the JVM's start.
#pragma once

#include "watch.h"

// Sets the fate of each block that is lost. One that only lost blocks point to is charged to the first of those.
// `swapping` says that some of the process's pages are swapped out. Returns why it could not be done, or NULL.
const char *search_for_lost_blocks(bool swapping);
