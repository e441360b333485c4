#include "os.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

void os_use_untranslated_messages(void) {}

void os_start(void) {}

int64_t os_work_of_runnable(const Activity *earlier UNUSED) {
    return -1;
}

Activity os_activity(void) {
    return (Activity){.worked = os_read_clock(CLOCK_THREAD_CPUTIME_ID), .waited_for_core = -1};
}

void os_visit_library(const void *address, LibraryVisitor *visit, void *context) {
    Dl_info info;
    if (dladdr(address, &info) != 0) {
        visit(info.dli_fname, info.dli_fbase, false, context);
    }
}

bool os_symbol(const void *address, bool as_exported UNUSED, Symbol *symbol) {
    Dl_info info;
    if (dladdr(address, &info) == 0) {
        return false;
    }
    const char *slash = strrchr(info.dli_fname, '/');
    snprintf(symbol->library, sizeof symbol->library, "%s", slash == NULL ? info.dli_fname : slash + 1);
    snprintf(symbol->function, sizeof symbol->function, "%s", info.dli_sname == NULL ? "" : info.dli_sname);
    symbol->offset = (uintptr_t)address - (uintptr_t)info.dli_fbase;
    return true;
}

bool os_reserve_disk(const char *path, int64_t from, int64_t bytes) {
    (void)path, (void)from, (void)bytes;
    return true;
}
