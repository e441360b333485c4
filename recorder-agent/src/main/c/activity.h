// Tells the time for which a thread worked or blocked from the time for which it only had no core.
#pragma once

#include <stdint.h>

// What the kernel had counted for a thread at some time. Times are in nanoseconds.
typedef struct {
    int64_t began, ended; // of the reading
    int64_t worked;
    int64_t waited_for_core; // negative if the kernel does not say
    int64_t sleeps;
    int64_t preemptions;
    int64_t pause_mark; // changes whenever the whole process is stopped
} Activity;

// Call it once, before the others.
void activity_start(void);

// Reads the calling thread's counts, which takes some microseconds.
Activity activity_read(void);

// How long the calling thread has worked or blocked since an earlier reading.
int64_t activity_since(const Activity *earlier);
