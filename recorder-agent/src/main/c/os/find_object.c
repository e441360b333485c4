// GCC's unwinder, as built for a recent glibc, asks this function where a library's unwind tables are. Older ones and
// musl lack it, so the portable libraries bring their own.
#define _GNU_SOURCE
#include "../memory/loaded.h"

#include <dlfcn.h>

// The start of glibc's struct dl_find_object.
typedef struct {
    unsigned long long flags;
    uintptr_t start, end;
    void *link_map;
    uintptr_t eh_frame;
} Found;

static int (*glibcs)(void *, Found *);

#ifdef __GLIBC__
// That one takes no lock.
__attribute__((constructor)) static void prefer_glibcs(void) {
    *(void **)&glibcs = dlsym(RTLD_DEFAULT, "_dl_find_object");
    dlerror();
}
#endif

__attribute__((used)) int find_object(void *address, Found *found) __asm__("_dl_find_object");

int find_object(void *address, Found *found) {
    Loaded library;
    if (glibcs != NULL) {
        return glibcs(address, found);
    }
    if (!loaded_at(address, &library)) {
        return -1;
    }
    *found = (Found){0, loaded_range(&library).start, loaded_range(&library).end, NULL,
                     loaded_segment(&library, PT_GNU_EH_FRAME).start};
    return 0;
}
