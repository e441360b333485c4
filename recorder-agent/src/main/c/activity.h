// Tells the time for which a thread worked or blocked from the time for which it only had no core.
#pragma once

#include "os/os.h"

// How long the calling thread has worked or blocked since an earlier reading.
int64_t activity_since(const Activity *earlier);
