#define _GNU_SOURCE
#include "libraries.h"

#include "loaded.h"
#include "pool.h"

#include <string.h>

static Library *known;

uint64_t libraries_stamp(const void *start) {
    uint64_t stamp = 0;
    for (size_t i = 0; i < STAMPED_BYTES / sizeof stamp; i++) {
        stamp = hash_more(stamp, ((const uint64_t *)start)[i]);
    }
    return stamp;
}

static Role role_of(const char *path, uintptr_t start) {
    static const char *const runtimes[] = {"libc.so", "libc-2",     "libpthread", "libdl",    "libstdc++.",
                                           "libc++.", "libc++abi.", "libgcc_s.",  "ld-musl-", "libc.musl-"};
    const char *name = strrchr(path, '/') == NULL ? path : strrchr(path, '/') + 1;
    if (start == watch.jvm.start || start == watch.loader.start || start == watch.self.start) {
        return ROLE_JVM;
    }
    for (size_t i = 0; i < sizeof runtimes / sizeof *runtimes; i++) {
        if (strncmp(name, runtimes[i], strlen(runtimes[i])) == 0) {
            return ROLE_RUNTIME;
        }
    }
    return start == watch.allocator.start ? ROLE_RUNTIME : is_jdks(path) ? ROLE_JDK : ROLE_LIBRARY;
}

static const Library *remember(const Loaded *loaded, uintptr_t start) {
    for (const Library *library = LOAD_ACQUIRE(known); library != NULL; library = library->next) {
        if (library->base == loaded->dlpi_addr && strcmp(library->path, loaded->dlpi_name) == 0) {
            return library;
        }
    }
    Library *library = pool_take(&stack_pool, sizeof *library + strlen(loaded->dlpi_name) + 1);
    if (library != NULL) {
        library->base = loaded->dlpi_addr;
        library->stamp = libraries_stamp((const void *)(start / PAGE * PAGE));
        library->role = role_of(loaded->dlpi_name, start);
        strcpy(library->path, loaded->dlpi_name);
        PUBLISH(known, library);
    }
    return library;
}

typedef struct {
    const uintptr_t *addresses;
    const Library **found;
    size_t count;
} Search;

static int look_in(Loaded *loaded, size_t size, void *context) {
    (void)size;
    const Search *search = context;
    Range range = loaded_range(loaded);
    const Library *library = NULL;
    for (size_t i = 0; i < search->count; i++) {
        if (loaded_holds(loaded, search->addresses[i])) {
            search->found[i] = library = library != NULL ? library : remember(loaded, range.start);
        }
    }
    return 0;
}

// Unlike dladdr, dl_iterate_phdr does not wait for the lock that is held while libraries' constructors run.
void libraries_find(const uintptr_t *addresses, const Library **found, size_t count) {
    dl_iterate_phdr(look_in, &(Search){addresses, found, count});
}
