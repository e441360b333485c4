// Has each library redirected: those that are loaded, and later ones as they come.
#pragma once

#include "watch.h"

// Puts the hooks in place, those that free first. Returns false if some calls would go unseen.
bool loads_start(void);

// Redirects the libraries that have been loaded since. It waits for the dynamic linker's locks. Call it once a second,
// for those that no call from Java has loaded.
void loads_catch_up(void);
