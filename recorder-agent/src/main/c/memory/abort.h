// HotSpot writes a crash log for a bad memory access, but none when the C library finds its heap corrupt and aborts.
// A handler for SIGABRT writes one in the same layout, and then lets the process die as it would have.
#pragma once

// Has loads_start put in place the hooks that hide that handler from the program.
void abort_prepare(void);
