#include "os.h"

#include <dlfcn.h>

void os_use_untranslated_messages(void) {}

void os_start(void) {}

Activity os_activity(void) {
    return (Activity){.worked = os_read_clock(CLOCK_THREAD_CPUTIME_ID), .waited_for_core = -1};
}

void os_visit_library(const void *address, void (*visit)(const char *path, bool is_agent, void *context),
                      void *context) {
    Dl_info info;
    if (dladdr(address, &info) != 0) {
        visit(info.dli_fname, false, context);
    }
}

bool os_reserve_disk(const char *path, int64_t from, int64_t bytes) {
    (void)path, (void)from, (void)bytes;
    return true;
}
